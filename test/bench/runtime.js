// The least of Lambda's Node runtime that serves upsert-slr one event.
const http = require("node:http");
const { handler } = require("./node_modules/upsert-slr/lambda/dist/index.js");

const api = `http://${process.env.AWS_LAMBDA_RUNTIME_API}/2018-06-01/runtime/invocation`;

http.get(`${api}/next`, async (response) => {
  let event = "";
  for await (const chunk of response) event += chunk;
  await handler(JSON.parse(event), { logStreamName: "bench" });
  http.request(`${api}/${response.headers["lambda-runtime-aws-request-id"]}/response`, { method: "POST" }).end("null");
});

setInterval(() => {}, 60_000); // Its memory is read after the answer.
