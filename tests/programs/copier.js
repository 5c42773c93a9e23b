// Keeps a copy of each ConfigMap, stamped with the time and a random number.
"use strict";
const crypto = require("node:crypto");
const http = require("node:http");
const readline = require("node:readline");

const maps = `${process.argv[2]}/api/v1/namespaces/default/configmaps`;

function copy(name) {
  const body = {
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata: { name: `copy-of-${name}` },
    data: { at: new Date().toISOString(), luck: `${Math.random()} ${crypto.randomUUID()}` },
  };
  const options = { method: "POST", headers: { "Content-Type": "application/json" } };
  const request = http.request(maps, options, (answer) => {
    answer.resume();
    console.log(answer.statusCode === 201 ? `copied ${name}` : `status ${answer.statusCode}`);
    if (![201, 409].includes(answer.statusCode)) setTimeout(copy, 1000, name);
  });
  request.end(JSON.stringify(body));
}

function watch() {
  http.get(`${maps}?watch=true`, (answer) => {
    const lines = readline.createInterface({ input: answer });
    lines.on("line", (line) => {
      const event = JSON.parse(line);
      const name = event.object.metadata.name;
      if (event.type === "ADDED" && !name.startsWith("copy-of-")) copy(name);
    });
    lines.on("close", () => setTimeout(watch, 1000));
  });
}

watch();
