// Keeps one Chromium for many scenarios, since its start costs more than most of them.
// usage: node run.js SOCKET   Each connection sends "FILE FUNCTION", and gets "passed" or the failure.

import { createServer } from "node:net";
import { text } from "node:stream/consumers";
import { inspect } from "node:util";
import { launch, play } from "./browser.js";

const browser = await launch();

createServer({ allowHalfOpen: true }, async (socket) => {
  const [file, name] = (await text(socket.iterator({ destroyOnReturn: false }))).trim().split(" ");
  try {
    await play(browser, (await import(`./${file}.js`))[name]);
    socket.end("passed\n");
  } catch (error) {
    socket.end(`${inspect(error)}\n`);
  }
}).listen(process.argv[2]);
