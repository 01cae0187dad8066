export { Client, newToken } from "./client.js";
export type * from "./contract.js";
export type { Bookmark, FeedPage, FollowOptions, GameUpdate } from "./following.js";
export type { ClientOptions } from "./http.js";
export { RefusedError } from "./retry.js";
export { NotNowError, Seat, Table, taskOf } from "./seats.js";
