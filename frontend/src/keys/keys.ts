import { api, result, type Schemas } from "../api/client";

export type Keys = Schemas["KeyStatus"];
export type RecoveryKey = Schemas["RecoveryKey"];

export const hasPassphrase = (keys: Keys) => keys.kind === "passphrase";

export const lock = () => result(api.POST("/v1/lock", { body: {} }));
