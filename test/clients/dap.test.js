// Tests "rtsearch dap" with the DAP client that VS Code's authors provide for testing debug adapters.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { test } from "node:test";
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
  async startSession(request, configuration) {
    await this.initializeRequest();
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
  await assert.rejects(editor.launchRequest({ cwd, args: 1 }), /bad configuration/);
  await assert.rejects(editor.launchRequest({ cwd, program: "./missing" }), /missing/);
  await editor.disconnectRequest();
});
