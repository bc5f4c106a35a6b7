{
  const { below, job, list, numbers, repeat } = breadth;
  const amounts = () => list(500, () => below(10_000_000) / 97);

  job(
    "number-format",
    15000,
    (size, values = amounts()) =>
      () =>
        repeat(size, (round) => {
          const value = values[round % 500];
          return `${value.toFixed(2)} ${value} ${value.toPrecision(4)} ${round.toString(16)}`.length;
        }),
  );

  job(
    "number-parse",
    40000,
    (size, texts = amounts().map((value) => value.toFixed(3))) =>
      () =>
        repeat(size, (round) => {
          const text = texts[round % 500];
          return (
            Number.parseInt(text, 10) + Math.round(Number.parseFloat(`${text}px`)) + Number.isInteger(Number(text))
          );
        }),
  );

  job(
    "math",
    50000,
    (size, values = amounts()) =>
      () =>
        repeat(size, (round) => {
          const x = values[round % 500] + 1;
          const y =
            Math.sin(x) * Math.cos(x) + Math.log(x) + Math.sqrt(x) + x ** 0.3 + Math.hypot(x, 3) + Math.atan2(x, 2);
          return Math.max(0, Math.min(1000, Math.floor(Math.abs(y) / 100)));
        }),
  );

  job(
    "date-arithmetic",
    15000,
    (size) => () =>
      repeat(size, (round) => {
        const date = new Date(2020, round % 12, 1 + (round % 28), 12);
        date.setDate(date.getDate() + 45);
        return date.getFullYear() + date.getMonth() + date.getDay() + (date > new Date(Date.UTC(2020, 6, 1)));
      }),
  );

  job(
    "date-format",
    8000,
    (size) => () =>
      repeat(size, (round) => {
        const date = new Date(1.6e12 + round * 3.7e7);
        return new Date(date.toISOString()).getUTCHours() + date.toUTCString().length + date.toDateString().length;
      }),
  );

  job("bigint-small", 40000, (size) => () => {
    let hash = 0xcbf29ce484222325n;
    for (let index = 0; index < size; index++) {
      hash = ((hash ^ BigInt(index & 255)) * 0x100000001b3n) & 0xffffffffffffffffn;
      hash = (hash + (hash >> 7n)) % 0xffffffffffffffc5n;
    }
    return BigInt.asIntN(48, hash).toString(16);
  });

  job("bigint-large", 30, (size) => {
    const modulus = (1n << 521n) - 1n;
    const power = (base, exponent) => {
      let result = 1n;
      for (let [square, rest] = [base, exponent]; rest > 0n; rest >>= 1n, square = (square * square) % modulus) {
        if (rest & 1n) result = (result * square) % modulus;
      }
      return result;
    };
    return () => repeat(size, (round) => String(power(BigInt(round + 2), modulus - 2n)).length);
  });

  job(
    "typed-pixels",
    60000,
    (size, pixels = Uint8ClampedArray.from(numbers(size * 4), (value) => value & 255)) =>
      () => {
        const histogram = new Uint32Array(256);
        for (let at = 0; at < pixels.length; at += 4) {
          pixels[at] = 0.299 * pixels[at] + 0.587 * pixels[at + 1] + 0.114 * pixels[at + 2];
          histogram[pixels[at]]++;
        }
        return Math.max(...histogram);
      },
  );

  job("typed-methods", 30000, (size, samples = new Float64Array(numbers(size))) => () => {
    const scaled = samples.map((value) => value / 3).sort();
    let total = scaled.filter((value) => value > 1000).reduce((sum, value) => sum + value, 0);
    for (const value of new Int32Array(scaled.subarray(size >> 1))) total += value;
    return Math.round(total);
  });

  job(
    "typed-small",
    12000,
    (size, header = new Uint8Array([1, 2, 3, 4])) =>
      () =>
        repeat(size, (round) => {
          const packet = new Uint8Array(64).fill(round);
          packet.set(header, 8);
          return packet.slice(4, 20).indexOf(3) + new Uint32Array(packet.buffer, 8, 2)[0] + packet.subarray(8).length;
        }),
  );

  job("data-view", 60000, (size, view = new DataView(new ArrayBuffer(size * 12))) => () => {
    for (let index = 0; index < size; index++) {
      view.setUint32(index * 12, index);
      view.setFloat64(index * 12 + 4, index / 2, true);
    }
    return repeat(size, (index) => view.getUint16(index * 12 + 2) + view.getFloat64(index * 12 + 4, true));
  });

  job(
    "atomics",
    100000,
    (size, counters = new Int32Array(new ArrayBuffer(64))) =>
      () =>
        repeat(size, (index) => (Atomics.add(counters, index & 15, 1) & 1) + (Atomics.load(counters, 3) & 1)),
    () => "Atomics" in globalThis,
  );
}
