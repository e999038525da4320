import { PackageOpen } from "lucide-react";
import { useRef, useState } from "react";
import { chooseFiles, inWindow } from "../lib/native";
import { Button } from "../ui/Button";
import { Page, Row, Section } from "../ui/Page";
import { ExportForm } from "./ExportForm";
import { ImportDialog } from "./ImportDialog";
import "./bundles.css";

export function BundlesScreen() {
  const picker = useRef<HTMLInputElement>(null);
  const [input, setInput] = useState<File | string>();
  const pick = async () => (inWindow() ? setInput((await chooseFiles("Import a bundle"))[0]) : picker.current?.click());
  return (
    <Page title="Export and import">
      <ExportForm />
      <Section title="Import">
        <div className="card">
          <Row
            icon={<PackageOpen />}
            title="A bundle from Cairn"
            note="It is verified, and you see what it would do first. It brings no grants, tokens or hooks."
          >
            <Button onClick={pick}>Choose a bundle…</Button>
          </Row>
        </div>
        <input
          ref={picker}
          type="file"
          hidden
          onChange={({ target }) => {
            setInput(target.files?.[0]);
            target.value = "";
          }}
        />
      </Section>
      {input && <ImportDialog input={input} onClose={() => setInput(undefined)} />}
    </Page>
  );
}
