"""Stands in for `salt.exceptions`, with the classes of every release. test/custom holds them to Salt's."""

import builtins
from typing import Any


class SaltException(Exception):
    def __init__(self, message: object = "") -> None:
        super().__init__(str(message))
        self.message = self.strerror = str(message)

    def pack(self) -> dict[str, Any]:
        return {"message": str(self), "args": self.args}


class CommandExecutionError(SaltException):
    def __init__(self, message: object = "", info: Any = None) -> None:
        super().__init__(message)
        self.error = self.strerror_without_changes = self.message
        self.info = info


class SaltRenderError(SaltException):
    def __init__(
        self, message: object, line_num: Any = None, buf: str = "", marker: str = "", trace: Any = None
    ) -> None:
        super().__init__(f"{message}\n{trace}\n" if trace else message)
        self.error, self.line_num, self.buffer = message, line_num, buf


class FileLockError(SaltException):
    def __init__(self, message: object, time_start: float | None = None) -> None:
        super().__init__(message)
        self.time_start = time_start


class GitLockError(SaltException):
    def __init__(self, errno: int, message: object) -> None:
        super().__init__(message)
        self.errno = errno


class SaltClientTimeout(SaltException):
    def __init__(self, message: object, jid: str | None = None) -> None:
        super().__init__(message)
        self.jid = jid


class SaltCloudException(SaltException):
    pass


class SaltCloudSystemExit(SaltCloudException):
    def __init__(self, message: object, exit_code: int = 1) -> None:
        super().__init__(message)
        self.exit_code = exit_code


class SaltSystemExit(SystemExit):
    def __init__(self, code: int = 0, msg: object = None) -> None:
        super().__init__(msg)


def get_error_message(error: BaseException) -> Any:
    return error.args[0] if error.args else ""


#: The classes that add nothing, by the names of their bases.
_PLAIN = {
    "RuntimeError": "LoggingRuntimeError",
    "SystemExit": "MasterExit",
    "SaltException": "AuthenticationError AuthorizationError CommandNotFoundError EauthAuthenticationError"
    " FileserverConfigError GitRemoteError LoaderError MinionError MissingSmb NotImplemented NxosError"
    " PkgParseError PublishError SaltCacheError SaltClientError SaltConfigurationError SaltDaemonNotRunning"
    " SaltDeserializationError SaltMasterError SaltMasterUnresolvableError SaltNoMinionsFound"
    " SaltReqTimeoutError SaltRunnerError SaltSyndicMasterError SaltValidationError SaltWheelError"
    " TemplateError TimedProcTimeoutError TimeoutError TokenAuthenticationError TokenExpiredError"
    " UnsupportedAlgorithm",
    "SaltException TypeError": "SaltInvocationError",
    "SaltException ValueError": "InvalidKeyError",
    "CommandExecutionError": "ArgumentValueError CheckError CodePageError InvalidConfigError"
    " InvalidEntityError VMwareSaltError",
    "NxosError": "NxosCliError NxosClientError NxosRequestNotSupported",
    "SaltCloudException": "SaltCloudConfigError SaltCloudExecutionFailure SaltCloudExecutionTimeout"
    " SaltCloudNotFound SaltCloudPasswordError",
    "VMwareSaltError": "VMwareApiError VMwareConnectionError VMwareNotFoundError VMwareObjectExistsError"
    " VMwareObjectNotFoundError VMwareObjectRetrievalError VMwarePowerOnError VMwareRuntimeError"
    " VMwareSystemError VMwareVmCreationError VMwareVmRegisterError",
    "VMwareApiError": "VMwareFileNotFoundError",
    "VMwareObjectRetrievalError": "VMwareMultipleObjectsError",
}


def contents() -> dict[str, Any]:
    members: dict[str, Any] = {
        name: value for name, value in globals().items() if getattr(value, "__module__", None) == __name__
    }
    del members["contents"]
    for base_names, names in _PLAIN.items():
        bases = tuple(members.get(base) or getattr(builtins, base) for base in base_names.split())
        members.update((name, type(name, bases, {})) for name in names.split())
    return members
