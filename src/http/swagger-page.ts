/** What we change in Swagger UI. These functions are sent to the browser as their source, so each stands alone. */

declare const location: { readonly origin: string; readonly pathname: string; readonly hash: string };
declare const history: { replaceState(state: null, unused: string, url: string): void };
declare const sessionStorage: {
  getItem(key: string): string | null;
  setItem(key: string, value: string): void;
  removeItem(key: string): void;
};

interface System {
  readonly React: { createElement(component: unknown, props: object): unknown };
  readonly authSelectors: { authorized(): { readonly size: number } };
  readonly authActions: { authorize(schemes: object): void };
}

type Action<T> = (payload: T) => unknown;

/** Swagger UI would say of a batch that it "can't parse JSON", and would offer a failure in YAML as a download. */
function showAsText({ React }: System): object {
  const responseBody = (original: unknown) => (props: { contentType?: string }) =>
    React.createElement(
      original,
      /ndjson|problem\+yaml/.test(props.contentType ?? '') ? { ...props, contentType: 'text/plain' } : props,
    );
  return { wrapComponents: { responseBody } };
}

/** Keeps the token for the tab, where the workbench keeps it too. A padlock closes only once there is one. */
function keepToken(): object {
  const key = `saltern ${location.pathname.replace(/docs\/$/, '')} token`;
  const authorize = (original: Action<object>) => (schemes: { bearer: { value: string } }) => {
    sessionStorage.setItem(key, schemes.bearer.value);
    return original(schemes);
  };
  const logout = (original: Action<object>) => (names: object) => {
    sessionStorage.removeItem(key);
    return original(names);
  };
  const isAuthorized = (_original: unknown, system: System) => () =>
    system.authSelectors.authorized().size > 0;
  return {
    statePlugins: { auth: { wrapActions: { authorize, logout }, wrapSelectors: { isAuthorized } } },
    afterLoad({ authActions }: System) {
      const value = sessionStorage.getItem(key);
      const schema = { type: 'http', scheme: 'bearer' };
      if (value) authActions.authorize({ bearer: { name: 'bearer', schema, value } });
    },
  };
}

interface Outgoing {
  url: string;
  readonly loadSpec?: boolean;
  readonly headers: Record<string, string>;
}

/** Only the page knows under which path a proxy serves us. A reader who chose YAML wants failures in YAML too. */
function intercept(given: object): object {
  const request = given as Outgoing;
  if (request.loadSpec) return request;
  const base = location.origin + location.pathname.replace(/\/docs\/$/, '');
  request.url = base + request.url.slice(location.origin.length);
  if (request.headers.accept === 'application/yaml') request.headers.accept += ', application/problem+yaml';
  return request;
}

/** The introduction's link to the workbench is relative to `/docs/`, and the page is served at `/docs` too. */
function endInSlash(): object {
  if (!location.pathname.endsWith('/'))
    history.replaceState(null, '', `${location.pathname}/${location.hash}`);
  return {};
}

export const SWAGGER_PAGE = {
  layout: 'BaseLayout',
  tryItOutEnabled: true,
  displayRequestDuration: true,
  plugins: [endInSlash, showAsText, keepToken],
  requestInterceptor: intercept,
};
