// Firefox's reader view on saved pages: reads JSON lines of {url, html}, and writes one JSON string of HTML for each.
// jsdom runs no script and loads nothing unless asked to.
const readline = require("node:readline");
const { Readability } = require("@mozilla/readability");
const { JSDOM, VirtualConsole } = require("jsdom");

(async () => {
  for await (const line of readline.createInterface({ input: process.stdin })) {
    const { url, html } = JSON.parse(line);
    // Styles do not affect the result, and parsing them is most of jsdom's time.
    const plain = html.replace(/<style\b[^]*?<\/style>/gi, "");
    const { window } = new JSDOM(plain, { url, virtualConsole: new VirtualConsole() });
    console.log(JSON.stringify(new Readability(window.document).parse()?.content ?? ""));
    window.close();
    await new Promise(setImmediate);
  }
})();
