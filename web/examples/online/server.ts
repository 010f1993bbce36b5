// The game on WebSockets, with the limits that keep one client from spoiling it for the rest.

import { once } from "node:events";
import { createServer, type IncomingMessage, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { init } from "surefoot";
import { type WebSocket, WebSocketServer } from "ws";
import { Game, type Player } from "./game.ts";
import { COMMAND_BYTES, readCommand, writeUpdate } from "./protocol.ts";
import { TICK_RATE } from "./rules.ts";

await init();

export const LIMITS = {
  clients: 32,
  messageBytes: 64,
  /** A client may send this many messages a tick, and save up enough for the longest stall that is forgiven. */
  messagesATick: 3,
  burst: 12 * TICK_RATE,
  /** A client is dropped when it has said nothing for this long, or has left this much unread. */
  silentTicks: 10 * TICK_RATE,
  unreadBytes: 256 * 1024,
};
const TICKS_AN_UPDATE = 2;
/** After a hitch of its own the server makes up at most this many ticks, so that it does not overtake its clients. */
const MAX_CATCH_UP = 2;
/** WebSocket's codes for closing. */
const CLOSE = { policy: 1008, full: 1013 };

export interface ServerOptions {
  /** The default is loopback, which only this machine can reach. */
  host?: string;
  /** The default is one that the system picks. */
  port?: number;
  /** Answers plain HTTP requests. */
  pages?: RequestListener;
}

interface Connection {
  player?: Player;
  allowance: number;
  heardAt: number;
}

/** A browser names the page that is connecting. One from another site has no business here. */
function isOwnPage({ headers: { origin, host } }: IncomingMessage): boolean {
  return origin === undefined || (URL.canParse(origin) && new URL(origin).host === host);
}

export class GameServer {
  readonly game = new Game();
  readonly #http = createServer();
  readonly #connections = new Map<WebSocket, Connection>();
  #timer?: NodeJS.Timeout;

  async listen({ host = "127.0.0.1", port = 0, pages }: ServerOptions = {}): Promise<AddressInfo> {
    this.#http.on("request", pages ?? ((_, response) => response.writeHead(404).end()));
    await once(this.#http.listen(port, host), "listening");
    const verifyClient = ({ req }: { req: IncomingMessage }): boolean => isOwnPage(req);
    const sockets = new WebSocketServer({ server: this.#http, maxPayload: LIMITS.messageBytes, verifyClient });
    sockets.on("connection", (socket) => this.#accept(socket));
    return this.#http.address() as AddressInfo;
  }

  /** Ticks by the clock from now on. */
  run(): void {
    let [last, owed] = [performance.now(), 0];
    this.#timer = setInterval(() => {
      const now = performance.now();
      owed = Math.min(owed + ((now - last) / 1000) * TICK_RATE, MAX_CATCH_UP);
      for (last = now; owed >= 1; owed--) this.tick();
    }, 4);
  }

  tick(): void {
    const { game } = this;
    game.step();
    const updates = game.tick % TICKS_AN_UPDATE === 0 ? game.updates() : undefined;
    for (const [socket, connection] of this.#connections) {
      connection.allowance = Math.min(connection.allowance + LIMITS.messagesATick, LIMITS.burst);
      const update = connection.player && updates?.get(connection.player);
      if (game.tick - connection.heardAt > LIMITS.silentTicks) this.#drop(socket, CLOSE.policy, "silent for too long");
      else if (socket.bufferedAmount > LIMITS.unreadBytes) this.#drop(socket, CLOSE.policy, "not reading");
      else if (update) socket.send(writeUpdate(update));
    }
  }

  async close(): Promise<void> {
    clearInterval(this.#timer);
    for (const socket of this.#connections.keys()) this.#drop(socket, 1001, "the server has stopped");
    this.#http.closeAllConnections();
    await once(this.#http.close(), "close");
  }

  #accept(socket: WebSocket): void {
    // `ws` reports a message that is too large, or a broken frame, as an error. Unheard, that would end the process.
    socket.on("error", () => this.#drop(socket, CLOSE.policy, "bad message"));
    socket.on("close", () => this.#forget(socket));
    if (this.#connections.size >= LIMITS.clients) {
      this.#drop(socket, CLOSE.full, "the game is full");
      return;
    }
    this.#connections.set(socket, { allowance: LIMITS.burst, heardAt: this.game.tick });
    socket.on("ping", () => this.#charge(socket));
    socket.on("pong", () => this.#charge(socket));
    socket.on("message", (bytes: Buffer, isBinary) => {
      const connection = this.#charge(socket);
      if (connection && !(isBinary && this.#obey(connection, bytes))) this.#drop(socket, CLOSE.policy, "bad message");
    });
  }

  /** Counts a message against a client, and gives its connection unless that was one too many. */
  #charge(socket: WebSocket): Connection | undefined {
    const connection = this.#connections.get(socket);
    if (connection && --connection.allowance < 0) this.#drop(socket, CLOSE.policy, "too many messages");
    return this.#connections.get(socket);
  }

  /** Tells whether the message made sense. */
  #obey(connection: Connection, bytes: Uint8Array): boolean {
    if (bytes.length !== (connection.player ? COMMAND_BYTES : 0)) return false;
    connection.heardAt = this.game.tick;
    if (connection.player) {
      const { tick, command } = readCommand(bytes);
      this.game.receive(connection.player, tick, command);
    }
    connection.player ??= this.game.join();
    return true;
  }

  /** Says why, and soon cuts off a client that does not close its own end. */
  #drop(socket: WebSocket, code: number, reason: string): void {
    this.#forget(socket);
    socket.close(code, reason);
    setTimeout(() => socket.terminate(), 1000).unref();
  }

  #forget(socket: WebSocket): void {
    const player = this.#connections.get(socket)?.player;
    if (player) this.game.leave(player);
    this.#connections.delete(socket);
  }
}
