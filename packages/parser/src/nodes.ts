// ESTree, in acorn's dialect. Offsets count UTF-16 code units.
import type { FunctionSummary } from "./types.ts";

export interface Range {
  start: number;
  end: number;
}

export type Node =
  | Program
  | Statement
  | ModuleDeclaration
  | Expression
  | Pattern
  | PrivateIdentifier
  | SwitchCase
  | CatchClause
  | VariableDeclarator
  | ClassBody
  | MethodDefinition
  | PropertyDefinition
  | StaticBlock
  | Super
  | Property
  | AssignmentProperty
  | SpreadElement
  | TemplateElement
  | ImportSpecifier
  | ImportDefaultSpecifier
  | ImportNamespaceSpecifier
  | ImportAttribute
  | ExportSpecifier;
export type Declaration = VariableDeclaration | FunctionDeclaration | ClassDeclaration;
export type Statement =
  | Declaration
  | ExpressionStatement
  | BlockStatement
  | EmptyStatement
  | DebuggerStatement
  | WithStatement
  | ReturnStatement
  | LabeledStatement
  | BreakStatement
  | ContinueStatement
  | IfStatement
  | SwitchStatement
  | ThrowStatement
  | TryStatement
  | WhileStatement
  | DoWhileStatement
  | ForStatement
  | ForInStatement
  | ForOfStatement;
export type ModuleDeclaration =
  ImportDeclaration | ExportNamedDeclaration | ExportDefaultDeclaration | ExportAllDeclaration;
export type Expression =
  | Identifier
  | Literal
  | TemplateLiteral
  | MetaProperty
  | FunctionExpression
  | ArrowFunctionExpression
  | ClassExpression
  | ThisExpression
  | ArrayExpression
  | ObjectExpression
  | UnaryExpression
  | UpdateExpression
  | BinaryExpression
  | LogicalExpression
  | AssignmentExpression
  | MemberExpression
  | ChainExpression
  | ConditionalExpression
  | CallExpression
  | NewExpression
  | SequenceExpression
  | YieldExpression
  | AwaitExpression
  | TaggedTemplateExpression
  | ImportExpression;
export type Pattern = Identifier | MemberExpression | ObjectPattern | ArrayPattern | RestElement | AssignmentPattern;
/** Sloppy code may assign to a call, which throws a ReferenceError when it runs. */
export type AssignmentTarget = Pattern | CallExpression;

export type UnaryOperator = "-" | "+" | "!" | "~" | "typeof" | "void" | "delete";
export type BinaryOperator =
  | "=="
  | "!="
  | "==="
  | "!=="
  | "<"
  | "<="
  | ">"
  | ">="
  | "<<"
  | ">>"
  | ">>>"
  | "+"
  | "-"
  | "*"
  | "/"
  | "%"
  | "**"
  | "|"
  | "^"
  | "&"
  | "in"
  | "instanceof";
export type LogicalOperator = "||" | "&&" | "??";
export type AssignmentOperator =
  "=" | "+=" | "-=" | "*=" | "/=" | "%=" | "**=" | "<<=" | ">>=" | ">>>=" | "|=" | "^=" | "&=" | "||=" | "&&=" | "??=";

export interface FunctionBase extends Range {
  id: Identifier | null;
  expression: boolean;
  generator: boolean;
  async: boolean;
  params: Pattern[];
  /** Present if the body was only preparsed. */
  summary?: FunctionSummary;
}
export interface ClassBase extends Range {
  id: Identifier | null;
  superClass: Expression | null;
  body: ClassBody;
}
export interface AssignmentProperty extends Omit<Property, "value"> {
  value: Pattern;
}
export interface Program extends Range {
  type: "Program";
  body: (Statement | ModuleDeclaration)[];
  sourceType: "script" | "module";
}
export interface Identifier extends Range {
  type: "Identifier";
  name: string;
}
export interface PrivateIdentifier extends Range {
  type: "PrivateIdentifier";
  name: string;
}
export interface Literal extends Range {
  type: "Literal";
  value: string | number | boolean | bigint | null;
  raw: string;
  /** A regular expression has this, and `null` as its value. */
  regex?: { pattern: string; flags: string };
  /** The digits of a BigInt, in decimal. */
  bigint?: string;
}
export interface ExpressionStatement extends Range {
  type: "ExpressionStatement";
  expression: Expression;
  directive?: string;
}
export interface BlockStatement extends Range {
  type: "BlockStatement";
  body: Statement[];
}
export interface EmptyStatement extends Range {
  type: "EmptyStatement";
}
export interface DebuggerStatement extends Range {
  type: "DebuggerStatement";
}
export interface WithStatement extends Range {
  type: "WithStatement";
  object: Expression;
  body: Statement;
}
export interface ReturnStatement extends Range {
  type: "ReturnStatement";
  argument: Expression | null;
}
export interface LabeledStatement extends Range {
  type: "LabeledStatement";
  body: Statement;
  label: Identifier;
}
export interface BreakStatement extends Range {
  type: "BreakStatement";
  label: Identifier | null;
}
export interface ContinueStatement extends Range {
  type: "ContinueStatement";
  label: Identifier | null;
}
export interface IfStatement extends Range {
  type: "IfStatement";
  test: Expression;
  consequent: Statement;
  alternate: Statement | null;
}
export interface SwitchStatement extends Range {
  type: "SwitchStatement";
  discriminant: Expression;
  cases: SwitchCase[];
}
export interface SwitchCase extends Range {
  type: "SwitchCase";
  consequent: Statement[];
  test: Expression | null;
}
export interface ThrowStatement extends Range {
  type: "ThrowStatement";
  argument: Expression;
}
export interface TryStatement extends Range {
  type: "TryStatement";
  block: BlockStatement;
  handler: CatchClause | null;
  finalizer: BlockStatement | null;
}
export interface CatchClause extends Range {
  type: "CatchClause";
  param: Pattern | null;
  body: BlockStatement;
}
export interface WhileStatement extends Range {
  type: "WhileStatement";
  test: Expression;
  body: Statement;
}
export interface DoWhileStatement extends Range {
  type: "DoWhileStatement";
  body: Statement;
  test: Expression;
}
export interface ForStatement extends Range {
  type: "ForStatement";
  init: VariableDeclaration | Expression | null;
  test: Expression | null;
  update: Expression | null;
  body: Statement;
}
export interface ForInStatement extends Range {
  type: "ForInStatement";
  left: VariableDeclaration | AssignmentTarget;
  right: Expression;
  body: Statement;
}
export interface ForOfStatement extends Range {
  type: "ForOfStatement";
  await: boolean;
  left: VariableDeclaration | AssignmentTarget;
  right: Expression;
  body: Statement;
}
export interface VariableDeclaration extends Range {
  type: "VariableDeclaration";
  declarations: VariableDeclarator[];
  kind: "var" | "let" | "const" | "using" | "await using";
}
export interface VariableDeclarator extends Range {
  type: "VariableDeclarator";
  id: Pattern;
  init: Expression | null;
}
export interface FunctionDeclaration extends FunctionBase {
  type: "FunctionDeclaration";
  body: BlockStatement;
}
export interface FunctionExpression extends FunctionBase {
  type: "FunctionExpression";
  body: BlockStatement;
}
export interface ArrowFunctionExpression extends FunctionBase {
  type: "ArrowFunctionExpression";
  body: BlockStatement | Expression;
}
export interface ClassDeclaration extends ClassBase {
  type: "ClassDeclaration";
}
export interface ClassExpression extends ClassBase {
  type: "ClassExpression";
}
export interface ClassBody extends Range {
  type: "ClassBody";
  body: (MethodDefinition | PropertyDefinition | StaticBlock)[];
}
export interface MethodDefinition extends Range {
  type: "MethodDefinition";
  static: boolean;
  computed: boolean;
  key: Expression | PrivateIdentifier;
  kind: "constructor" | "method" | "get" | "set";
  value: FunctionExpression;
}
export interface PropertyDefinition extends Range {
  type: "PropertyDefinition";
  static: boolean;
  computed: boolean;
  key: Expression | PrivateIdentifier;
  value: Expression | null;
}
export interface StaticBlock extends Range {
  type: "StaticBlock";
  body: Statement[];
}
export interface ThisExpression extends Range {
  type: "ThisExpression";
}
export interface Super extends Range {
  type: "Super";
}
export interface ArrayExpression extends Range {
  type: "ArrayExpression";
  elements: (Expression | SpreadElement | null)[];
}
export interface ObjectExpression extends Range {
  type: "ObjectExpression";
  properties: (Property | SpreadElement)[];
}
export interface Property extends Range {
  type: "Property";
  method: boolean;
  shorthand: boolean;
  computed: boolean;
  key: Expression;
  value: Expression;
  kind: "init" | "get" | "set";
}
export interface SpreadElement extends Range {
  type: "SpreadElement";
  argument: Expression;
}
export interface UnaryExpression extends Range {
  type: "UnaryExpression";
  operator: UnaryOperator;
  prefix: true;
  argument: Expression;
}
export interface UpdateExpression extends Range {
  type: "UpdateExpression";
  operator: "++" | "--";
  prefix: boolean;
  argument: Expression;
}
export interface BinaryExpression extends Range {
  type: "BinaryExpression";
  left: Expression | PrivateIdentifier;
  operator: BinaryOperator;
  right: Expression;
}
export interface LogicalExpression extends Range {
  type: "LogicalExpression";
  left: Expression;
  operator: LogicalOperator;
  right: Expression;
}
export interface AssignmentExpression extends Range {
  type: "AssignmentExpression";
  operator: AssignmentOperator;
  left: AssignmentTarget;
  right: Expression;
}
export interface MemberExpression extends Range {
  type: "MemberExpression";
  object: Expression | Super;
  property: Expression | PrivateIdentifier;
  computed: boolean;
  optional: boolean;
}
export interface ChainExpression extends Range {
  type: "ChainExpression";
  expression: MemberExpression | CallExpression;
}
export interface ConditionalExpression extends Range {
  type: "ConditionalExpression";
  test: Expression;
  consequent: Expression;
  alternate: Expression;
}
export interface CallExpression extends Range {
  type: "CallExpression";
  callee: Expression | Super;
  arguments: (Expression | SpreadElement)[];
  optional: boolean;
}
export interface NewExpression extends Range {
  type: "NewExpression";
  callee: Expression;
  arguments: (Expression | SpreadElement)[];
}
export interface SequenceExpression extends Range {
  type: "SequenceExpression";
  expressions: Expression[];
}
export interface YieldExpression extends Range {
  type: "YieldExpression";
  delegate: boolean;
  argument: Expression | null;
}
export interface AwaitExpression extends Range {
  type: "AwaitExpression";
  argument: Expression;
}
export interface TemplateLiteral extends Range {
  type: "TemplateLiteral";
  expressions: Expression[];
  quasis: TemplateElement[];
}
export interface TemplateElement extends Range {
  type: "TemplateElement";
  value: { raw: string; cooked: string | null };
  tail: boolean;
}
export interface TaggedTemplateExpression extends Range {
  type: "TaggedTemplateExpression";
  tag: Expression;
  quasi: TemplateLiteral;
}
export interface MetaProperty extends Range {
  type: "MetaProperty";
  meta: Identifier;
  property: Identifier;
}
export interface ImportExpression extends Range {
  type: "ImportExpression";
  source: Expression;
  options: Expression | null;
}
export interface ObjectPattern extends Range {
  type: "ObjectPattern";
  properties: (AssignmentProperty | RestElement)[];
}
export interface ArrayPattern extends Range {
  type: "ArrayPattern";
  elements: (Pattern | null)[];
}
export interface RestElement extends Range {
  type: "RestElement";
  argument: Pattern;
}
export interface AssignmentPattern extends Range {
  type: "AssignmentPattern";
  left: Pattern;
  right: Expression;
}
export interface ImportDeclaration extends Range {
  type: "ImportDeclaration";
  specifiers: (ImportSpecifier | ImportDefaultSpecifier | ImportNamespaceSpecifier)[];
  source: Literal;
  attributes: ImportAttribute[];
}
export interface ImportSpecifier extends Range {
  type: "ImportSpecifier";
  imported: Identifier | Literal;
  local: Identifier;
}
export interface ImportDefaultSpecifier extends Range {
  type: "ImportDefaultSpecifier";
  local: Identifier;
}
export interface ImportNamespaceSpecifier extends Range {
  type: "ImportNamespaceSpecifier";
  local: Identifier;
}
export interface ImportAttribute extends Range {
  type: "ImportAttribute";
  key: Identifier | Literal;
  value: Literal;
}
export interface ExportNamedDeclaration extends Range {
  type: "ExportNamedDeclaration";
  declaration: Declaration | null;
  specifiers: ExportSpecifier[];
  source: Literal | null;
  attributes: ImportAttribute[];
}
export interface ExportSpecifier extends Range {
  type: "ExportSpecifier";
  local: Identifier | Literal;
  exported: Identifier | Literal;
}
export interface ExportDefaultDeclaration extends Range {
  type: "ExportDefaultDeclaration";
  declaration: FunctionDeclaration | ClassDeclaration | Expression;
}
export interface ExportAllDeclaration extends Range {
  type: "ExportAllDeclaration";
  exported: Identifier | Literal | null;
  source: Literal;
  attributes: ImportAttribute[];
}
