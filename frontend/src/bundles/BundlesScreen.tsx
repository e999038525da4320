import { PackageOpen } from "lucide-react";
import { Page, Row, Section } from "../ui/Page";
import { ExportForm } from "./ExportForm";
import { ImportButton } from "./ImportButton";
import "./bundles.css";

export function BundlesScreen() {
  return (
    <Page title="Export and import">
      <ExportForm />
      <Section title="Import">
        <div className="card">
          <Row
            icon={<PackageOpen />}
            title="A bundle from Cairn"
            note="A file that Cairn exported. You see what it would add first, and it gives no tool access."
          >
            <ImportButton>Choose a bundle…</ImportButton>
          </Row>
        </div>
      </Section>
    </Page>
  );
}
