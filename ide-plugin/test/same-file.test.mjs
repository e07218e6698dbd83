// Tests the comparison of paths, with the rules of each system. These tests need no editor.

import assert from "node:assert/strict";
import { test } from "node:test";
import { sameFile } from "../src/same-file.ts";

test("the spellings of one file", () => {
  for (const [platform, a, b, expected] of [
    ["win32", String.raw`c:\src\Shop\main.go`, "C:/src/shop/main.go", true],
    ["win32", String.raw`\\server\share\main.go`, "//server/share/main.go", true],
    ["win32", String.raw`c:\src\main.go`, "D:/src/main.go", false],
    ["darwin", "/Users/ann/Caf\u00e9/main.go", "/users/ann/cafe\u0301/main.go", true],
    ["darwin", String.raw`/src\main.go`, "/src/main.go", false],
    ["linux", "/src/main.go", "/src/main.go", true],
    ["linux", "/src/Shop/main.go", "/src/shop/main.go", false],
  ]) {
    assert.equal(sameFile(a, b, platform), expected, `${a} and ${b} on ${platform}`);
  }
});
