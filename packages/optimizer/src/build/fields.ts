/** The fields of the engine's objects, as loads and stores name them. */

import {
  AnyString,
  Cell,
  DoubleArray,
  Environment,
  FixedArray,
  JSArray,
  JSArrayBuffer,
  JSFunction,
  JSGenerator,
  JSIterator,
  JSObject,
  JSView,
  PropertyCell,
  Shape,
} from "@flatplane/layout";
import { Area, areaOfSlot, type Field, field } from "../hir/memory.ts";
import { ANY, Kind, NUMBER } from "../hir/types.ts";

const NEVER_CHANGES = 0;

const internal = (name: string, offset: number, area: number): Field =>
  field(name, offset, area, "tagged", Kind.Internal);
const small = (name: string, offset: number, area: number): Field => field(name, offset, area, "tagged", Kind.Smi);

export const SHAPE_FLAGS = field("flags", Shape.flags, Area.Shapes, "u16");
export const SHAPE_PROTOTYPE = field("prototype", Shape.prototype, Area.Shapes, "tagged", Kind.Receiver | Kind.Null);

export const PROPERTIES = field("properties", JSObject.properties, Area.PropertyStores);
export const ELEMENTS = internal("elements", JSObject.elements, Area.ElementStores);
export const CAPACITY = field("capacity", FixedArray.length, Area.ElementStores, "count");
export const ARRAY_LENGTH = field("length", JSArray.length, Area.ArrayLengths, "tagged", NUMBER);
/** Of an array whose elements are known to be fast. */
export const FAST_LENGTH = small("length", JSArray.length, Area.ArrayLengths);
export const ITEM = field("item", FixedArray.TAIL, Area.Elements, "tagged", ANY & ~Kind.Internal);
export const SMI_ITEM = field("item", FixedArray.TAIL, Area.Elements, "tagged", Kind.Smi | Kind.Hole);
export const DOUBLE_ITEM = field("item", DoubleArray.TAIL, Area.DoubleElements, "f64");
export const STRING_LENGTH = field("length", AnyString.length, NEVER_CHANGES, "count");

export const VIEW_BUFFER = field("buffer", JSView.buffer, NEVER_CHANGES, "tagged", Kind.Receiver);
export const VIEW_OFFSET = small("byteOffset", JSView.byteOffset, NEVER_CHANGES);
export const VIEW_END = small("byteEnd", JSView.byteEnd, NEVER_CHANGES);
export const VIEW_LENGTH = small("length", JSView.length, NEVER_CHANGES);
export const VIEW_TRACKS = field("tracksLength", JSView.tracksLength, NEVER_CHANGES, "tagged", Kind.Boolean);
export const BUFFER_DATA = internal("data", JSArrayBuffer.data, Area.Buffers);
export const BUFFER_LENGTH = small("byteLength", JSArrayBuffer.byteLength, Area.Buffers);

export const EXECUTABLE = internal("executable", JSFunction.executable, NEVER_CHANGES);
export const ENVIRONMENT = field("environment", JSFunction.environment, NEVER_CHANGES);
export const FUNCTION_PROTOTYPE = field("prototype", JSFunction.prototype, Area.Functions);
export const INSTANCE_SHAPE = field("instanceShape", JSFunction.instanceShape, Area.Functions);

export const SLOT_COUNT = field("length", Environment.length, NEVER_CHANGES, "count");
export const PARENT = field("parent", Environment.parent, NEVER_CHANGES);
export const slotField = (index: number): Field =>
  field(`slot${index}`, Environment.TAIL + 4 * index, areaOfSlot(index));
export const BINDING = field("value", Cell.value, Area.Cells);
export const CELL_VALUE = field("value", PropertyCell.value, Area.Cells);

export const ITERATOR_SUBJECT = field("subject", JSIterator.subject, Area.Internals);
export const ITERATOR_POSITION = field("position", JSIterator.position, Area.Internals, "tagged", NUMBER);
export const ITERATOR_KIND = small("kind", JSIterator.kind, Area.Internals);

export const SAVED_REGISTERS = internal("registers", JSGenerator.registers, Area.Internals);
export const RESUME_POINT = small("resumePoint", JSGenerator.resumePoint, Area.Internals);
export const savedRegister = (register: number): Field => ({
  ...field(`r${register}`, FixedArray.TAIL + 4 * register, Area.Internals),
  seldomChanges: true,
});

const LIBRARY_AREAS = Area.Internals | Area.ArrayLengths | Area.Buffers | Area.Cells | Area.ElementStores;

/** The library names only an offset, which may be that of any field above. */
export const libraryField = (offset: number): Field => field(`+${offset}`, offset, LIBRARY_AREAS | Area.Functions);
