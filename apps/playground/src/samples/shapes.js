class Point {
  constructor(x, y) {
    this.x = x;
    this.y = y;
  }
}

// These three start with one shape, and then part.
const plain = new Point(1, 2);
const named = new Point(3, 4);
const solid = new Point(5, 6);
named.label = "corner";
solid.z = 7;
solid.label = "top";

// Order matters: these two never share a shape.
const wide = {};
wide.width = 4;
wide.height = 3;
const tall = {};
tall.height = 4;
tall.width = 3;

// A field that held small integers must now widen.
plain.x = 0.5;
// And `delete` gives up on shapes for this object.
delete tall.height;

console.log(plain, named, solid, wide, tall);
