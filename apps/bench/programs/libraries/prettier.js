for (const [name, text] of Object.entries(workload.inputs)) {
  workload.step(name, 1, () => prettier.format(text, { parser: "babel", plugins: prettierPlugins }));
}
