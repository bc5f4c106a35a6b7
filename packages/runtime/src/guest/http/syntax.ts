/** https://www.rfc-editor.org/rfc/rfc9110#section-5 */

const TOKEN = /^[\^_`a-zA-Z\-0-9!#$%&'*+.|~]+$/;
const NOT_IN_VALUE = /[^\t\x20-\x7e\x80-\xff]/;

export const isToken = (text: string): boolean => TOKEN.test(text);
export const isHeaderValue = (text: string): boolean => !NOT_IN_VALUE.test(text);
