import "./array-buffer.ts";
import "../typed-array/index.ts";
import "./data-view.ts";
import "./atomics.ts";
