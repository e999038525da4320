import { FileUp } from "lucide-react";
import { useEffect, useRef } from "react";
import { nameOption } from "../blocks/block";
import { useOpenBlocks } from "../clients/clients";
import { useCommands } from "../frame/commands";
import { href, navigate, useRoute } from "../frame/router";
import { chooseFiles, chooseFolder, inWindow, useFileDrop } from "../lib/native";
import { createStore } from "../lib/store";
import { Button } from "../ui/Button";
import { Select } from "../ui/Field";
import { ImportRow } from "./ImportRow";
import { importBlock, imports, startImports } from "./imports";
import "./sources.css";

const dragging = createStore(false);

/** Takes files that are dropped anywhere in the window. */
export function DropTarget() {
  const { path } = useRoute();
  const held = useFileDrop(({ files, paths }) => {
    // The guided set-up lists them in a step of its own.
    if (path !== "welcome") navigate(href("sources"));
    startImports(files ?? paths);
  });
  useEffect(() => dragging.set(held), [held]);
  return held && <div className="drop-ring" />;
}

/** With `sortable`, an import that went to the inbox links to it. */
export function FileDrop({ sortable = false }: { sortable?: boolean }) {
  const picker = useRef<HTMLInputElement>(null);
  const pick = async () => (inWindow() ? startImports(await chooseFiles("Add files")) : picker.current?.click());
  const pickFolder = async () => {
    const folder = await chooseFolder("Add a folder");
    if (folder) startImports([folder]);
  };
  const blocks = useOpenBlocks();
  const jobs = imports.use();
  useCommands([{ title: "Add a file", icon: FileUp, keys: "mod+o", run: pick }]);
  // What is dropped on another screen must not go to a Block that is not shown there.
  useEffect(() => () => importBlock.set(""), []);
  return (
    <div className="stack">
      <div className={dragging.use() ? "drop-zone over" : "drop-zone"}>
        <FileUp />
        <strong>Drop a file to add it</strong>
        <p className="soft">An export from ChatGPT or Claude, a transcript, or notes in Markdown, text, CSV or JSON</p>
        <div className="inline">
          <Button onClick={pick}>Choose files…</Button>
          {inWindow() && <Button onClick={pickFolder}>Choose a folder…</Button>}
          <span className="soft">into</span>
          <Select
            inline
            label="Block for added files"
            options={[["", "By project, or inbox"], ...blocks.map(nameOption)]}
            value={importBlock.use()}
            onChange={importBlock.set}
          />
        </div>
        <input
          ref={picker}
          type="file"
          multiple
          hidden
          onChange={({ target }) => {
            startImports([...(target.files ?? [])]);
            target.value = "";
          }}
        />
      </div>
      {jobs.length > 0 && (
        <div className="card">
          {jobs.map((job) => (
            <ImportRow key={job.key} job={job} sortable={sortable} />
          ))}
        </div>
      )}
    </div>
  );
}
