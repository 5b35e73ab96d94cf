// Answers each message after the milliseconds that it names.

addEventListener("message", ({ data }) => setTimeout(() => postMessage(null), data));
