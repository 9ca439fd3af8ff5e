/**
 * The workbench: one page, which knows the server only through the client.
 *
 *   server/   the client, with exact numbers and key order, and queries that follow signals
 *   state/    signals: the view that a link restores, the edits, the request and its results
 *   frame/    the header, the file list and the dialogs
 *   editor/   CodeMirror, and the problems below it
 *   panes/    the results; graph/ lays out and draws the graph
 *
 * Users' text reaches the page only as text nodes.
 */
import { render } from 'preact';
import { App } from './frame/app.js';

render(<App />, document.getElementById('app') as HTMLElement);
