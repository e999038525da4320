import { ModelRow } from "../settings/ModelRow";
import { EmbedderNews } from "../settings/ModelSettings";
import { useModels } from "../settings/models";
import { Section } from "../ui/Page";
import { Loaded } from "../ui/Placeholder";
import { ChatOffer } from "./ChatOffer";
import { Step } from "./Step";

export function ModelsStep() {
  return (
    <Step
      title="Models that run on this computer"
      lead="Each is downloaded once, from Hugging Face. You need not wait for it."
    >
      <Loaded query={useModels()} what="the models">
        {(models) => {
          const embedders = models.filter((model) => model.kind === "embedder");
          const curators = models.filter((model) => model.kind === "chat");
          return (
            <>
              <Section title="Search by meaning" note="It finds “which database?” in “we chose Postgres”.">
                <div className="card">
                  {embedders
                    .filter((model) => model.default || model.multilingual || model.in_use)
                    .map((model) => (
                      <ModelRow
                        key={model.path}
                        model={model}
                        purpose={model.multilingual ? "In many languages" : "In English"}
                      />
                    ))}
                </div>
                <EmbedderNews />
              </Section>
              <Section title="Curator (optional)" note="It turns your chats into memories, with or without this model.">
                <div className="card">
                  {curators
                    .filter((model) => model.default || model.in_use)
                    .map((model) =>
                      model.default ? (
                        <ChatOffer key={model.path} model={model} />
                      ) : (
                        <ModelRow key={model.path} model={model} purpose="Your choice" />
                      ),
                    )}
                </div>
              </Section>
            </>
          );
        }}
      </Loaded>
    </Step>
  );
}
