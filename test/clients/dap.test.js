// Tests "rtsearch dap" with the DAP client that VS Code's authors provide for testing debug adapters.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { DebugClient } from "@vscode/debugadapter-testsupport";
import { runRtsearch, cwd, startDaemon, rtsearch, source } from "./setup.js";

const timeout = 180_000;

/** A DAP client with its own "rtsearch dap" process, which must exit cleanly when the test ends. */
class Editor extends DebugClient {
  /** What the program has written, and what the adapter has said in the console. */
  output = "";
  remarks = "";

  constructor(t, env = {}) {
    super("", "", "rtsearch");
    this.defaultTimeout = timeout;
    this.adapter = spawn(rtsearch, ["dap"], { stdio: ["pipe", "pipe", "inherit"], env: { ...process.env, ...env } });
    this.exited = once(this.adapter, "exit");
    this.connect(this.adapter.stdout, this.adapter.stdin);
    this.on("output", ({ body }) => (this[body.category === "console" ? "remarks" : "output"] += body.output));
    t.after(async () => {
      this.adapter.stdin.end();
      assert.deepEqual(await this.exited, [0, null]);
    });
  }

  /** Starts a debug session, up to but not including "configurationDone". */
  async startSession(request, configuration, client) {
    await this.initializeRequest(client);
    await Promise.all([once(this, "initialized"), this.send(request, { cwd, env: { NAME: "plum" }, ...configuration })]);
  }

  /**
   * Sends a request, and waits for a stop with the given reason. Returns the event's body merged with the top frame.
   */
  async runUntilStop(reason, request, args = {}) {
    const [[{ body }]] = await Promise.all([once(this, "stopped"), this.send(request, { threadId: this.threadId, ...args })]);
    assert.equal(body.reason, reason);
    this.threadId = body.threadId;
    this.frames = (await this.stackTraceRequest({ threadId: body.threadId })).body.stackFrames;
    assert.doesNotMatch(JSON.stringify([this.frames.map((frame) => frame.name), await this.threadsRequest()]), /agent/);
    return { ...body, ...this.frames[0] };
  }

  async valueOfExpression(expression, frameId) {
    return (await this.evaluateRequest({ expression, frameId, context: "watch" })).body.result;
  }

  /** Replaces the breakpoints in main.go. With no arguments, it clears them. */
  async replaceBreakpoints(...breakpoints) {
    const { body } = await this.setBreakpointsRequest({ source: { path: source }, breakpoints });
    assert.ok(body.breakpoints.every((breakpoint) => breakpoint.verified));
    return body.breakpoints;
  }
}

test("breakpoints, steps and evaluation around matches", { timeout }, async (t) => {
  const editor = new Editor(t);
  await editor.startSession("launch", { args: ["exit"], query: { text: "plum no. [12]", regexp: true } });
  const [first] = await editor.replaceBreakpoints({ line: 17 });

  // Breakpoints and steps work before the first match.
  let stop = await editor.runUntilStop("breakpoint", "configurationDone");
  assert.deepEqual([stop.line, stop.hitBreakpointIds], [17, [first.id]]);
  assert.equal((await editor.runUntilStop("step", "next")).line, 18);
  await editor.replaceBreakpoints();

  // The match's range spans two lines, and its columns count UTF-16 code units.
  stop = await editor.runUntilStop("match", "rtsearch/next", { threadId: undefined });
  assert.deepEqual([stop.name, stop.source.path, stop.text], ["main.label", source, '"plum no. 1"']);
  assert.deepEqual([stop.line, stop.column, stop.endLine, stop.endColumn], [10, 21, 11, 25]);
  assert.equal(await editor.valueOfExpression("name"), '"plum"');
  assert.equal(await editor.valueOfExpression("n + 1", editor.frames[1].id), "2");
  const [locals] = (await editor.scopesRequest({ frameId: stop.id })).body.scopes;
  const { variables } = (await editor.variablesRequest(locals)).body;
  assert.deepEqual(variables.slice(0, 2).map((v) => [v.name, v.value]), [["name", '"plum"'], ["n", "1"]]);
  await assert.rejects(editor.valueOfExpression("call label(name, 1)"), /cannot call/);

  // Steps work between matches, and "/" in the debug console goes to the next match.
  assert.equal((await editor.runUntilStop("step", "stepIn")).line, 12);
  assert.equal((await editor.runUntilStop("step", "stepOut")).name, "main.main");
  stop = await editor.runUntilStop("match", "evaluate", { expression: "/", context: "repl" });
  assert.equal(stop.line, 18);

  // Continue does not search, so it passes the matches in the loop's second iteration.
  await editor.replaceBreakpoints({ line: 12, condition: "n == 3" });
  await editor.runUntilStop("breakpoint", "continue");
  assert.equal(await editor.valueOfExpression("text"), '"plum no. 3"');

  const [[exit]] = await Promise.all([once(editor, "exited"), once(editor, "terminated"), editor.continueRequest({ threadId: 1 })]);
  assert.equal(exit.body.exitCode, 3);
  assert.equal(editor.output, "plum no. 1\nplum no. 2\nplum no. 3\n");
  await editor.disconnectRequest();
});

test("the console names the line behind a text, and goes back to it", { timeout }, async (t) => {
  const editor = new Editor(t);
  await editor.startSession("launch", { args: ["exit"], query: { text: "plum no. 1", at: { file: source, line: 19 } } });
  await editor.runUntilStop("match", "configurationDone");
  while (!editor.remarks.includes("Entering <")) {
    await once(editor, "output");
  }
  assert.match(editor.remarks, /^The text comes from main.go:11.\nEntering < here restarts the program/);
  const stop = await editor.runUntilStop("match", "evaluate", { expression: "<", context: "repl" });
  assert.deepEqual([stop.name, stop.line], ["main.label", 11]);
  await editor.disconnectRequest();
});

test("a panic, a bad condition and a restart, under -trimpath", { timeout }, async (t) => {
  const editor = new Editor(t, { GOFLAGS: "-trimpath -buildvcs=false" });
  await editor.startSession("launch", { args: ["panic"], stopOnEntry: true, query: { text: "absent" } });
  await editor.runUntilStop("entry", "configurationDone");
  await editor.replaceBreakpoints({ line: 17 });
  const [{ id }] = await editor.replaceBreakpoints({ line: 21, condition: "missing > 0" });
  assert.match((await editor.runUntilStop("breakpoint", "continue")).text, /missing/);

  await editor.runUntilStop("exception", "continue");
  assert.equal((await editor.exceptionInfoRequest({ threadId: 1 })).body.description, "panic: {no} plum");
  const focus = editor.frames.find((frame) => frame.presentationHint !== "subtle");
  assert.deepEqual([focus.source.path, focus.line], [source, 23]);

  await editor.runUntilStop("entry", "restart");
  const again = await editor.runUntilStop("breakpoint", "continue");
  assert.deepEqual([again.line, again.hitBreakpointIds], [21, [id]]);
  await editor.disconnectRequest();
  await editor.exited;
});

test("an editor shares a running program with the terminal", { timeout }, async (t) => {
  startDaemon(t, "--", "wait");
  const editor = new Editor(t);
  await editor.startSession("attach", {});
  await editor.configurationDoneRequest();
  assert.equal(runRtsearch("status").status, "running");

  // A breakpoint can be set while the program runs.
  const stopped = once(editor, "stopped");
  await editor.replaceBreakpoints({ line: 26 });
  assert.equal((await stopped)[0].body.reason, "breakpoint");
  assert.equal(runRtsearch("stack").stack[0].line, 26);

  await editor.replaceBreakpoints();
  await Promise.all([once(editor, "continued"), runRtsearch("continue")]);
  await editor.runUntilStop("pause", "pause", { threadId: 1 });
  assert.match(await editor.valueOfExpression("ticks"), /^\d+$/);

  // Disconnecting removes the editor's breakpoints, and leaves the program running.
  await editor.replaceBreakpoints({ line: 26 });
  await editor.disconnectRequest();
  await editor.exited;
  assert.equal(runRtsearch("pause").stop.reason, "pause");
});

test("an editor that leaves resumes the program only if that editor paused it", { timeout }, async (t) => {
  startDaemon(t, "--", "wait");
  const statusAfterSession = async (act) => {
    const editor = new Editor(t);
    await editor.startSession("attach", {});
    await editor.configurationDoneRequest();
    await act(editor);
    editor.adapter.stdin.end();
    await editor.exited;
    return runRtsearch("status").status;
  };
  assert.equal(await statusAfterSession((editor) => Promise.all([once(editor, "stopped"), editor.replaceBreakpoints({ line: 26 })])), "running");
  assert.equal(await statusAfterSession(() => runRtsearch("pause")), "paused");
});

test("the query can change until the configuration is done", { timeout }, async (t) => {
  const editor = new Editor(t);
  await editor.startSession("launch", { args: ["exit"], query: { text: "plum no. 1", regexp: true } });
  const stop = await editor.runUntilStop("match", "configurationDone", { query: { text: "plum no. 2" } });
  assert.equal(stop.text, '"plum no. 2"');
  assert.deepEqual(runRtsearch("status").query, { text: "plum no. 2" });
});

test("a launched program keeps a record, unless noRecord is set", { timeout }, async (t) => {
  const askWhere = async (configuration) => {
    const editor = new Editor(t);
    await editor.startSession("launch", { args: ["exit"], query: { text: "plum no. 2" }, ...configuration });
    await editor.runUntilStop("match", "configurationDone");
    try {
      return (await editor.send("rtsearch/where", { text: "plum no. 1" })).body;
    } finally {
      await editor.disconnectRequest();
    }
  };
  const [first] = (await askWhere({})).answers;
  assert.deepEqual([first.file, first.near], [source, false]);
  await assert.rejects(askWhere({ noRecord: true }), /this run keeps none/);
});

test("a request that fails gets an error response", { timeout }, async (t) => {
  const editor = new Editor(t);
  await editor.initializeRequest();
  await assert.rejects(editor.threadsRequest(), /launch or attach first/);
  await assert.rejects(editor.attachRequest({ cwd }), /no program is running/);
  await assert.rejects(editor.launchRequest({ cwd, args: 1 }), /bad configuration: "args" has a number/);
  await assert.rejects(editor.initializeRequest({ linesStartAt1: "no" }), /"linesStartAt1" has a string/);
  await assert.rejects(editor.initializeRequest({ pathFormat: "url" }), /"pathFormat" is "url"/);
  await assert.rejects(editor.launchRequest({ cwd, program: "./missing" }), /missing/);
  await editor.disconnectRequest();
});

test("the console's commands work as Helix and LSP4IJ send them", { timeout }, async (t) => {
  for (const [clientID, context] of [["hx", undefined], ["lsp4ij.debug", "watch"]]) {
    const editor = new Editor(t);
    await editor.startSession("launch", { args: ["exit"], stopOnEntry: true }, { clientID });
    await editor.runUntilStop("entry", "configurationDone");
    const frameId = editor.frames[0].id; // Neither editor evaluates without a frame.
    await assert.rejects(editor.evaluateRequest({ expression: "/plum", context: "hover" }));
    assert.equal((await editor.runUntilStop("match", "evaluate", { expression: "/plum no. 3", context, frameId })).text, '"plum no. 3"');

    const { body } = await editor.evaluateRequest({ expression: "where plum no. 1", context });
    assert.ok(body.result.startsWith(`${source}:11: `), body.result);
    assert.ok(editor.remarks.includes(`\n${source}:19: main.main\n`), editor.remarks);
    assert.equal((await editor.send("where", { text: "plum no. 1" })).body.answers[0].line, 11);
    assert.match((await editor.evaluateRequest({ expression: "where qqqq zzzz", context })).body.result, /nothing like/);
    await assert.rejects(editor.evaluateRequest({ expression: "where", context }), /where TEXT/);
    await assert.rejects(editor.send("where", { text: "plum ".repeat(300_000) }), /the limit is 1048576/);
    await assert.rejects(editor.stackTraceRequest({ threadId: "1" }), /"threadId" has a string where a whole number/);

    // "<" goes by the last "where", and not by the match, which is on another line and has another text.
    await editor.evaluateRequest({ expression: 'where "plum no. 2"', context });
    assert.equal((await editor.runUntilStop("match", "evaluate", { expression: "<", context })).line, 11);
    await editor.disconnectRequest();
  }
});

test("requests are answered while going back waits for the record", { timeout }, async (t) => {
  startDaemon(t, "--", "wait");
  runRtsearch("restart", "--paused");
  runRtsearch("find", "--max=2", "plum no. 2"); // A search for a single match would read the record itself.
  // The opening of a named pipe blocks, and so stands for a record that takes long to read.
  const { record } = runRtsearch("status").program;
  rmSync(record);
  execFileSync("mkfifo", [record]);
  const editor = new Editor(t);
  await editor.startSession("attach", {});
  const back = [editor.evaluateRequest({ expression: "<" }), editor.send("rtsearch/back")];
  const refused = Promise.all(back.map((request) => assert.rejects(request, /record/)));
  assert.equal(await editor.valueOfExpression("n"), "2");
  const writer = openSync(record, "r+");
  await refused;
  closeSync(writer);
  rmSync(record);
});

test("lines and columns can start at 0, and paths can be URIs", { timeout }, async (t) => {
  const editor = new Editor(t);
  const client = { linesStartAt1: false, columnsStartAt1: false, pathFormat: "uri" };
  await editor.startSession("launch", { args: ["exit"] }, client);
  const path = pathToFileURL(source).href;
  const { body } = await editor.setBreakpointsRequest({ source: { path }, breakpoints: [{ line: 16 }] });
  assert.deepEqual([body.breakpoints[0].verified, body.breakpoints[0].line], [true, 16]);
  await editor.runUntilStop("breakpoint", "configurationDone");
  assert.equal(runRtsearch("stack").stack[0].line, 17);
  await editor.setBreakpointsRequest({ source: { path }, breakpoints: [] });
  const stop = await editor.runUntilStop("match", "evaluate", { expression: "/plum no. 1" });
  assert.deepEqual([stop.source.path, stop.line, stop.column, stop.endLine, stop.endColumn], [path, 9, 20, 10, 24]);
});

test("with noDebug nothing pauses the program, and Delve's fields apply", { timeout }, async (t) => {
  const editor = new Editor(t);
  const delve = { mode: "debug", buildFlags: "-mod=mod", stdoutTo: "out.txt", showRegisters: true };
  await editor.startSession("launch", { ...delve, args: ["panic"], noDebug: true, stopOnEntry: true, query: { text: "plum" } });
  const { body } = await editor.setBreakpointsRequest({ source: { path: source }, breakpoints: [{ line: 17 }] });
  assert.deepEqual([body.breakpoints[0].verified, body.breakpoints[0].message], [false, 'the program runs with "noDebug"']);
  await editor.setExceptionBreakpointsRequest({ filters: ["panic"] });
  const [[exit]] = await Promise.all([once(editor, "exited"), editor.configurationDoneRequest()]);
  assert.deepEqual(exit.body, { exitCode: 2, failure: "panic: {no} plum" });
  assert.equal(readFileSync(join(cwd, "out.txt"), "utf8"), "plum no. 1\nplum no. 2\nplum no. 3\n");
  assert.match(editor.output, /ignoring "showRegisters"/);
  assert.match(editor.remarks, /does not pause for "query"/);
});

test("a restart takes the new configuration, and keeps the breakpoints and the search", { timeout }, async (t) => {
  const editor = new Editor(t);
  let terminated = false;
  editor.on("terminated", () => (terminated = true));
  const configuration = { request: "launch", cwd, args: ["exit"], env: { NAME: "plum" } };
  await editor.startSession("launch", configuration);
  await editor.replaceBreakpoints({ line: 17 });
  const [{ id }] = await editor.replaceBreakpoints({ line: 21 });
  await editor.runUntilStop("breakpoint", "configurationDone");
  const restart = (reason, args) => editor.runUntilStop(reason, "restart", { threadId: undefined, ...args });
  await restart("entry", { arguments: { ...configuration, stopOnEntry: true } });
  await editor.runUntilStop("match", "evaluate", { expression: "/ no. 2" });

  await assert.rejects(editor.restartRequest({ arguments: { ...configuration, mode: "core" } }), /"mode" is "core"/);
  await restart("match", { arguments: { ...configuration, env: { NAME: "pear" } } });
  assert.equal(await editor.valueOfExpression("name"), '"pear"');
  assert.deepEqual((await editor.runUntilStop("breakpoint", "continue")).hitBreakpointIds, [id]);

  // Helix sends the configuration as the arguments themselves.
  const stop = await restart("match", { ...configuration, env: { NAME: "fig" }, query: { text: "fig no. 3" } });
  assert.deepEqual([stop.text, terminated], ['"fig no. 3"', false]);
  await editor.disconnectRequest();
});

test("a launch whose configuration says to attach joins the program, and leaves it running", { timeout }, async (t) => {
  const { program } = startDaemon(t, "--", "wait");
  const editor = new Editor(t);
  await editor.startSession("launch", { request: "attach", noDebug: false });
  await editor.configurationDoneRequest();
  await editor.runUntilStop("pause", "pause", { threadId: 1 });
  await assert.rejects(editor.restartRequest({ arguments: { request: "attach", daemon: "other" } }), /cannot change/);
  await editor.disconnectRequest();
  await editor.exited;
  const state = runRtsearch("status");
  assert.deepEqual([state.status, state.program.pid], ["running", program]);
});
