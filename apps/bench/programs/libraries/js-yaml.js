{
  const { below, list, order, sentence, step, word } = workload;
  const service = (index) => `
service-${index}: # ${sentence(4)}
  <<: *defaults
  ports: [${below(9000)}, 0x${below(4096).toString(16)}]
  labels: {tier: ${word()}, "weight": ${below(100)}.5e1, spare: ~}
  released: 2020-0${1 + below(9)}-1${below(10)}T08:30:00Z
  script: |
    ${sentence(6)}
    ${sentence(4)}
  about: >-
    ${sentence(9)}
    ${sentence(9)}
  steps:
    - run: '${sentence(3)}'
    - run: "${word()}\\t\\u00e9"`;

  step("round trip", 20, (round) => {
    const text = jsyaml.dump(list(100, order), {
      sortKeys: round % 2 === 0,
      flowLevel: round % 3 ? -1 : 2,
      lineWidth: 60,
    });
    return [text, jsyaml.load(text)];
  });
  step("configuration", 20, () => {
    const document = () => `defaults: &defaults\n  restart: true\n  retries: 3${list(25, service).join("")}\n`;
    return jsyaml.loadAll(list(3, document).join("---\n"));
  });
}
