// Retakes the pictures in docs/images, from the sample vault of `cairn demo`.
import { fileURLToPath } from "node:url";
import { Sandbox } from "../test/sandbox.js";
import { launchChromium } from "./chromium.js";

const box = new Sandbox();
box.env.CAIRN_CURATOR = "rules";
const browser = await launchChromium(box.env);
try {
  await box.addSampleData();
  await box.cairn("wait");
  const page = await browser.newPage({
    viewport: { width: 1160, height: 740 },

    locale: "en-GB",
  });
  const goTo = (name) => page.getByRole("navigation", { name: "Screens" }).getByRole("link", { name }).click();
  const take = async (name, colorScheme) => {
    await page.emulateMedia({ colorScheme });
    await page.mouse.move(0, 0);
    await page.evaluate(() => document.activeElement.blur());
    await page.screenshot({
      path: fileURLToPath(new URL(`../../docs/images/${name}.png`, import.meta.url)),
      caret: "initial",
    });
  };

  await page.goto(`${(await box.serveInterface()).link}#/home`);
  for (const text of ["Learnt lately", "conflicts to settle", "Claude Code"])
    await page.getByText(text).first().waitFor();
  await take("home", "dark");

  await goTo("work");
  await page.getByRole("option").filter({ hasText: "We decided to keep Stripe" }).click();
  for (const text of ["Can edit", "About"])
    await page.getByRole("region", { name: "Details" }).getByText(text).first().waitFor();
  await take("window", "light");

  await goTo("Projects");
  await page.getByRole("region", { name: "Episodes" }).waitFor();
  await take("projects", "light");

  await page.getByRole("link", { name: "Some customers got the same" }).click();
  await page.getByText("Send each reminder once").waitFor();
  await take("work", "dark");

  await goTo(/^Review/);
  await page.getByRole("button", { name: "Keep the later" }).first().waitFor();
  await take("review", "light");
} finally {
  await browser.close();
  await box.remove();
}
