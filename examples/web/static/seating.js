// Who sits where, as the server's welcome gave it.
export const seating = { names: [], sides: [] };

export const sideName = (side) => seating.names.filter((_, seat) => seating.sides[seat] === side).join(" & ");
