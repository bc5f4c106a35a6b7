{
  const { inputs, list, sentence, step, word } = workload;
  const documents = Object.values(inputs);
  const section = (index) =>
    [
      `## ${sentence(3)}`,
      `${sentence(12)} **${word()}** _${word()}_ \`${word()}\` [${word()}](/page/${index} "${word()}") ~~${word()}~~ & <b>${word()}</b>.`,
      list(4, (item) => `${item + 1}. ${sentence(5)}\n   - [x] ${sentence(3)}`).join("\n"),
      `| ${word()} | ${word()} |\n|:--|--:|\n${list(4, (row) => `| ${sentence(2)} | *${row}* |`).join("\n")}`,
      `> ${sentence(15)}\n> > ${sentence(6)}`,
      `\`\`\`js\nif (${word()} < ${index}) return "${word()}";\n\`\`\``,
    ].join("\n\n");

  step("manuals", documents.length * 5, (round) =>
    marked.parse(documents[round % documents.length], { breaks: round % 2 === 1 }),
  );
  step("pages", 50, () => marked.parse(list(10, section).join("\n\n")));
  step("outline", documents.length, (round) => {
    const types = [];
    marked.walkTokens(marked.lexer(documents[round]), (token) => void types.push(token.type));
    return types;
  });
}
