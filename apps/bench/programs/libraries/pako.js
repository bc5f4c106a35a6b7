{
  const { inputs, step } = workload;
  const [text] = Object.values(inputs);
  const bytes = Uint8Array.from(text, (character) => character.charCodeAt(0));
  step("round trip", 3, (round) => {
    const packed = pako.gzip(bytes, { level: 3 + 3 * round });
    return [packed.subarray(-64).join(), packed.length, pako.ungzip(packed).length];
  });
}
