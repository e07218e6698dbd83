import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { test } from "node:test";
import { DebugClient } from "@vscode/debugadapter-testsupport";
import { command, cwd, detach, rtsearch, source } from "./setup.js";

const timeout = 180_000;

/** An editor on "rtsearch dap". */
class Editor extends DebugClient {
  output = "";

  constructor(t, env = {}) {
    super("", "", "rtsearch");
    this.defaultTimeout = timeout;
    this.adapter = spawn(rtsearch, ["dap"], { stdio: ["pipe", "pipe", "inherit"], env: { ...process.env, ...env } });
    this.exited = once(this.adapter, "exit");
    this.connect(this.adapter.stdout, this.adapter.stdin);
    this.on("output", (event) => (this.output += event.body.output));
    t.after(async () => {
      this.adapter.stdin.end();
      assert.deepEqual(await this.exited, [0, null]);
    });
  }

  /** Goes through the start of a session, up to "configurationDone". */
  async begin(request, configuration) {
    await this.initializeRequest();
    await Promise.all([once(this, "initialized"), this.send(request, { cwd, env: { NAME: "plum" }, ...configuration })]);
  }

  /** Makes a request, and returns the stop that follows, with its frames. */
  async until(reason, request, args = {}) {
    const [[{ body }]] = await Promise.all([once(this, "stopped"), this.send(request, { threadId: this.threadId, ...args })]);
    assert.equal(body.reason, reason);
    this.threadId = body.threadId;
    this.frames = (await this.stackTraceRequest({ threadId: body.threadId })).body.stackFrames;
    assert.doesNotMatch(JSON.stringify([this.frames.map((frame) => frame.name), await this.threadsRequest()]), /agent/);
    return { ...body, ...this.frames[0] };
  }

  async value(expression, frameId) {
    return (await this.evaluateRequest({ expression, frameId, context: "watch" })).body.result;
  }

  async breakAt(...breakpoints) {
    const { body } = await this.setBreakpointsRequest({ source: { path: source }, breakpoints });
    assert.ok(body.breakpoints.every((breakpoint) => breakpoint.verified));
    return body.breakpoints;
  }
}

test("breakpoints, steps and evaluation around matches", { timeout }, async (t) => {
  const editor = new Editor(t);
  await editor.begin("launch", { args: ["exit"], query: { text: "plum no. [12]", regexp: true } });
  const [first] = await editor.breakAt({ line: 17 });

  // Before a match.
  let stop = await editor.until("breakpoint", "configurationDone");
  assert.deepEqual([stop.line, stop.hitBreakpointIds], [17, [first.id]]);
  assert.equal((await editor.until("step", "next")).line, 18);
  await editor.breakAt();

  // The range spans two lines, and counts UTF-16.
  stop = await editor.until("match", "rtsearch/next", { threadId: undefined });
  assert.deepEqual([stop.name, stop.source.path, stop.text], ["main.label", source, '"plum no. 1"']);
  assert.deepEqual([stop.line, stop.column, stop.endLine, stop.endColumn], [10, 21, 11, 25]);
  assert.equal(await editor.value("name"), '"plum"');
  assert.equal(await editor.value("n + 1", editor.frames[1].id), "2");
  const [locals] = (await editor.scopesRequest({ frameId: stop.id })).body.scopes;
  const { variables } = (await editor.variablesRequest(locals)).body;
  assert.deepEqual(variables.slice(0, 2).map((v) => [v.name, v.value]), [["name", '"plum"'], ["n", "1"]]);
  await assert.rejects(editor.value("call label(name, 1)"), /cannot call/);

  // Between matches.
  assert.equal((await editor.until("step", "stepIn")).line, 12);
  assert.equal((await editor.until("step", "stepOut")).name, "main.main");
  stop = await editor.until("match", "evaluate", { expression: "/", context: "repl" });
  assert.equal(stop.line, 18);

  // Continue passes the matches of the second round.
  await editor.breakAt({ line: 12, condition: "n == 3" });
  await editor.until("breakpoint", "continue");
  assert.equal(await editor.value("text"), '"plum no. 3"');

  const [[exit]] = await Promise.all([once(editor, "exited"), once(editor, "terminated"), editor.continueRequest({ threadId: 1 })]);
  assert.equal(exit.body.exitCode, 3);
  assert.equal(editor.output, "plum no. 1\nplum no. 2\nplum no. 3\n");
  await editor.disconnectRequest();
});

test("a panic, a bad condition and a restart, under -trimpath", { timeout }, async (t) => {
  const editor = new Editor(t, { GOFLAGS: "-trimpath -buildvcs=false" });
  await editor.begin("launch", { args: ["panic"], stopOnEntry: true, query: { text: "absent" } });
  await editor.until("entry", "configurationDone");
  await editor.breakAt({ line: 17 });
  const [{ id }] = await editor.breakAt({ line: 21, condition: "missing > 0" });
  assert.match((await editor.until("breakpoint", "continue")).text, /missing/);

  await editor.until("exception", "continue");
  assert.equal((await editor.exceptionInfoRequest({ threadId: 1 })).body.description, "panic: {no} plum");
  const focus = editor.frames.find((frame) => frame.presentationHint !== "subtle");
  assert.deepEqual([focus.source.path, focus.line], [source, 23]);

  await editor.until("entry", "restart");
  const again = await editor.until("breakpoint", "continue");
  assert.deepEqual([again.line, again.hitBreakpointIds], [21, [id]]);
  await editor.disconnectRequest();
  await editor.exited;
});

test("an editor shares a running program with the terminal", { timeout }, async (t) => {
  detach(t, "--", "wait");
  const editor = new Editor(t);
  await editor.begin("attach", {});
  await editor.configurationDoneRequest();
  assert.equal(command("status").status, "running");

  // A breakpoint is set while it runs.
  const stopped = once(editor, "stopped");
  await editor.breakAt({ line: 26 });
  assert.equal((await stopped)[0].body.reason, "breakpoint");
  assert.equal(command("stack").stack[0].line, 26);

  await editor.breakAt();
  await Promise.all([once(editor, "continued"), command("continue")]);
  await editor.until("pause", "pause", { threadId: 1 });
  assert.match(await editor.value("ticks"), /^\d+$/);

  // It takes its breakpoints with it, and leaves the program running.
  await editor.breakAt({ line: 26 });
  await editor.disconnectRequest();
  await editor.exited;
  assert.equal(command("pause").stop.reason, "pause");
});

test("an editor that goes resumes only a stop of its own", { timeout }, async (t) => {
  detach(t, "--", "wait");
  const visit = async (act) => {
    const editor = new Editor(t);
    await editor.begin("attach", {});
    await editor.configurationDoneRequest();
    await act(editor);
    editor.adapter.stdin.end();
    await editor.exited;
    return command("status").status;
  };
  assert.equal(await visit((editor) => Promise.all([once(editor, "stopped"), editor.breakAt({ line: 26 })])), "running");
  assert.equal(await visit(() => command("pause")), "paused");
});

test("the query can change until the configuration is done", { timeout }, async (t) => {
  const editor = new Editor(t);
  await editor.begin("launch", { args: ["exit"], query: { text: "plum no. 1", regexp: true } });
  const stop = await editor.until("match", "configurationDone", { query: { text: "plum no. 2" } });
  assert.equal(stop.text, '"plum no. 2"');
  assert.deepEqual(command("status").query, { text: "plum no. 2" });
});

test("failures are answered", { timeout }, async (t) => {
  const editor = new Editor(t);
  await editor.initializeRequest();
  await assert.rejects(editor.threadsRequest(), /launch or attach first/);
  await assert.rejects(editor.attachRequest({ cwd }), /no program is running/);
  await assert.rejects(editor.launchRequest({ cwd, args: 1 }), /bad configuration/);
  await assert.rejects(editor.launchRequest({ cwd, program: "./missing" }), /missing/);
  await editor.disconnectRequest();
});
