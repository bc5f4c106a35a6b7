// No Vector outlives an iteration, so the
// optimizer allocates none. Step through
// the passes to watch them go.

class Vector {
  constructor(x, y) {
    this.x = x;
    this.y = y;
  }
  scale(k) {
    return new Vector(this.x * k, this.y * k);
  }
  length() {
    return Math.sqrt(this.x * this.x + this.y * this.y);
  }
}

function total(v, count) {
  let sum = 0.5;
  for (let i = 0; i < count; i++) {
    sum += v.scale(i).length();
  }
  return sum;
}

const unit = new Vector(0.6, 0.8);
let result = 0;
for (let i = 0; i < 1000; i++) result = total(unit, 100);
console.log("total:", result);
