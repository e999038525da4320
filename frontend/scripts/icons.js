// Draws the files in build/icons from cairn.svg.
import { readFileSync, writeFileSync } from "node:fs";
import { launchChromium } from "./chromium.js";

const folder = new URL("../../build/icons/", import.meta.url);
const icon = readFileSync(new URL("cairn.svg", folder), "utf8");
const stonesAlone = icon
  .replace(/<rect id="tile"[^>]*>/, "")
  .replace(/fill="#\w+"/, 'fill="#000"')
  .replace(/viewBox="[^"]*"/, 'viewBox="7 6 50 50"');

const browser = await launchChromium();
const page = await browser.newPage();

async function draw(svg, size, { hardEdges = false } = {}) {
  const dataUrl = await page.evaluate(
    async ([svg, size, hardEdges]) => {
      const image = new Image();
      image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
      await image.decode();
      const canvas = Object.assign(document.createElement("canvas"), { width: size, height: size });
      const context = canvas.getContext("2d");
      context.drawImage(image, 0, 0, size, size);
      if (hardEdges) {
        const pixels = context.getImageData(0, 0, size, size);
        for (let alpha = 3; alpha < pixels.data.length; alpha += 4) {
          pixels.data[alpha] = pixels.data[alpha] < 128 ? 0 : 255;
        }
        context.putImageData(pixels, 0, 0);
      }
      return canvas.toDataURL();
    },
    [svg, size, hardEdges],
  );
  return Buffer.from(dataUrl.split(",")[1], "base64");
}

/** An ICO file is a directory of images followed by the images, which may be PNGs. */
async function drawIco(sizes) {
  const images = await Promise.all(sizes.map((size) => draw(icon, size)));
  const directory = Buffer.alloc(6 + 16 * sizes.length);
  directory.writeUInt16LE(1, 2);
  directory.writeUInt16LE(sizes.length, 4);
  let offset = directory.length;
  images.forEach((image, i) => {
    const entry = directory.subarray(6 + 16 * i);
    entry.fill(sizes[i] % 256, 0, 2);
    entry.writeUInt16LE(1, 4);
    entry.writeUInt16LE(32, 6);
    entry.writeUInt32LE(image.length, 8);
    entry.writeUInt32LE(offset, 12);
    offset += image.length;
  });
  return Buffer.concat([directory, ...images]);
}

writeFileSync(new URL("app.png", folder), await draw(icon, 256));
writeFileSync(new URL("tray.png", folder), await draw(icon, 64, { hardEdges: true }));
writeFileSync(new URL("template.png", folder), await draw(stonesAlone, 64));
writeFileSync(new URL("cairn.ico", folder), await drawIco([16, 24, 32, 48, 256]));
await browser.close();
