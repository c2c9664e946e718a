// A socket that notices when it has gone quiet, and connects again by itself.
const PATIENCE = 4000; // Milliseconds that an answer may take.
const FINAL = {
  4404: "This link leads to no table.",
  4409: "This seat is open in another window.",
};

// `listener` has receive(message), ping(), and lost(why), where why is given only if it is for good.
export function openLine(token, listener) {
  let socket, deadline;
  const expectAnswer = () => (deadline ??= setTimeout(drop, PATIENCE));
  const relax = () => (deadline = clearTimeout(deadline));

  function connect() {
    socket = new WebSocket(new URL(`play/${token}`, location).href.replace("http", "ws"));
    socket.onmessage = ({ data }) => {
      relax();
      listener.receive(JSON.parse(data));
    };
    socket.onclose = drop;
    expectAnswer();
  }

  function drop({ code } = {}) {
    relax();
    socket.onmessage = socket.onclose = null;
    socket.close();
    listener.lost(FINAL[code]);
    if (!FINAL[code]) setTimeout(connect, 1000);
  }

  if (/^[\w-]+$/.test(token)) connect();
  else listener.lost(FINAL[4404]);
  setInterval(listener.ping, 2000);

  // Sends a message, each of which the server answers, and says whether it could.
  return (message) => {
    if (socket?.readyState !== WebSocket.OPEN) return false;
    socket.send(JSON.stringify(message));
    expectAnswer();
    return true;
  };
}
