/** Stands in for the `ieee754` package, which works by arithmetic and so rounds some floats wrongly. */

const scratch = new Uint8Array(8);
const view = new DataView(scratch.buffer);

function read(bytes: Uint8Array, offset: number, isLittle: boolean, _bits: number, size: number): number {
  for (let index = 0; index < size; index++) scratch[index] = bytes[offset + index];
  return size === 4 ? view.getFloat32(0, isLittle) : view.getFloat64(0, isLittle);
}

function write(bytes: Uint8Array, value: number, offset: number, isLittle: boolean, _bits: number, size: number): void {
  if (size === 4) view.setFloat32(0, value, isLittle);
  else view.setFloat64(0, value, isLittle);
  for (let index = 0; index < size; index++) bytes[offset + index] = scratch[index];
}

export { read, write };
