import { api, at, result, type Schemas } from "../api/client";
import { useGet } from "../api/read";

export type Model = Schemas["ModelInfo"];

export const useModels = () => useGet("/v1/models", {}, { select: (list) => list.models });

/** Makes it the model of its kind, fetching it first if need be. The one before it works until then. */
export function adopt(model: Model, reread = false) {
  if (model.installed) return result(api.POST("/v1/models/{ref}/use", at(model.name)));
  return result(api.POST("/v1/models/{ref}/pull", { ...at(model.name), body: { use: true, reread } }));
}

export const cancelPull = (model: Model) => result(api.DELETE("/v1/models/{ref}/pull", at(model.name)));
export const removeModel = (model: Model) => result(api.DELETE("/v1/models/{ref}", at(model.name)));
