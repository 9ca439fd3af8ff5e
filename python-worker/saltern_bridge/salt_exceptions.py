"""Stands in for `salt.exceptions`."""

from typing import Any


class SaltException(Exception):
    def __init__(self, message: object = "", *_details: Any, **_named: Any) -> None:
        super().__init__(str(message))
        self.message = self.strerror = self.error = str(message)


class CommandExecutionError(SaltException):
    def __init__(self, message: object = "", info: Any = None) -> None:
        super().__init__(message)
        self.info = info


CLASSES: dict[str, Any] = {"SaltException": SaltException, "CommandExecutionError": CommandExecutionError}

for _bases, _names in {
    (SaltException,): "AuthenticationError AuthorizationError CommandNotFoundError LoaderError MinionError"
    " NotImplemented PkgParseError SaltCacheError SaltClientError SaltConfigurationError SaltMasterError"
    " SaltRenderError SaltReqTimeoutError SaltRunnerError TemplateError TimeoutError",
    (SaltException, TypeError): "SaltInvocationError",
    (CommandExecutionError,): "ArgumentValueError CheckError InvalidConfigError InvalidEntityError",
}.items():
    CLASSES.update((name, type(name, _bases, {})) for name in _names.split())
