// A position as the server shows it: rows of ".XO", the top one first.

export const COLUMNS = "ABCDEFGHJKLMNOPQRST";
export const MARKS = "XO";
export const COLOURS = ["Black", "White"];
export const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export const range = (count) => Array.from({ length: count }, (_, index) => index);
export const nameOf = ({ x, y }, size) => `${COLUMNS[x]}${size - y}`;
export const allPoints = (size) => range(size * size).map((n) => ({ x: n % size, y: Math.floor(n / size) }));

/** The point that a move names, or null for a pass, a resignation or no move. */
export function pointOf(move, size) {
  const [, column, row] = /^([A-T])(\d+)$/.exec(move ?? "") ?? [];
  return column ? { x: COLUMNS.indexOf(column), y: size - Number(row) } : null;
}

/** The rows after a legal move, to show while the server, which knows the rules, is still answering. */
export function afterMove(rows, { x, y }, seat) {
  const cells = rows.map((row) => [...row]);
  cells[y][x] = MARKS[seat];
  for (const [dx, dy] of Object.values(STEPS)) {
    if (cells[y + dy]?.[x + dx] !== MARKS[1 - seat]) continue;
    for (const [column, row] of surrounded(cells, x + dx, y + dy)) cells[row][column] = ".";
  }
  return cells.map((row) => row.join(""));
}

/** The chain at a point if it has no liberty, and otherwise nothing. */
function surrounded(cells, x, y) {
  const chain = new Map([[`${x} ${y}`, [x, y]]]);
  for (const [column, row] of chain.values()) {
    for (const [dx, dy] of Object.values(STEPS)) {
      const mark = cells[row + dy]?.[column + dx];
      if (mark === ".") return [];
      if (mark === cells[y][x]) chain.set(`${column + dx} ${row + dy}`, [column + dx, row + dy]);
    }
  }
  return [...chain.values()];
}
