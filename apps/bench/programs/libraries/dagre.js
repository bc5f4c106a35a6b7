{
  const { below, step, word } = workload;
  // It is not part of the language.
  globalThis.structuredClone = (value) => JSON.parse(JSON.stringify(value));
  step("layout", 4, () => {
    const graph = new dagre.graphlib.Graph().setGraph({}).setDefaultEdgeLabel(() => ({}));
    for (let node = 0; node < 80; node++) {
      graph.setNode(`n${node}`, { label: word(), width: 40 + below(60), height: 30 });
      for (let edge = 0; node > 0 && edge <= below(2); edge++) graph.setEdge(`n${below(node)}`, `n${node}`);
    }
    dagre.layout(graph);
    return graph.nodes().map((node) => graph.node(node));
  });
}
