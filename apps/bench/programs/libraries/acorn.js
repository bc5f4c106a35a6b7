{
  const { inputs, step } = workload;
  const sources = Object.values(inputs);

  function countNodes(node, counts) {
    if (typeof node.type === "string") counts[node.type] = (counts[node.type] || 0) + 1 + ((node.end - node.start) % 7);
    for (const key in node) if (node[key] && typeof node[key] === "object") countNodes(node[key], counts);
    return counts;
  }

  step("parse", sources.length, (round) => {
    const comments = [];
    const options = { ecmaVersion: "latest", locations: round % 2 === 1, onComment: comments };
    return [countNodes(acorn.parse(sources[round], options), {}), comments.length];
  });
  step("tokenize", 2, (round) => {
    const names = new Set();
    for (const token of acorn.tokenizer(sources[round + 1], { ecmaVersion: "latest" })) names.add(String(token.value));
    return [...names];
  });
}
