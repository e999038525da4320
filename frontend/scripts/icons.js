// Draws the files in build/icons from cairn.svg.
import { readFileSync, writeFileSync } from "node:fs";
import { launchChromium } from "./chromium.js";

const folder = new URL("../../build/icons/", import.meta.url);
const icon = readFileSync(new URL("cairn.svg", folder), "utf8");
const stones = icon.match(/<g id="stones"[^>]*>(.*)<\/g>/s)[1];
const [accent, paper] = [...icon.matchAll(/fill="(#\w+)"/g)].map((match) => match[1]);
const grey = "#63605a";

/** The tray's states. Each has a sign at the foot of the stones, so that none is told by colour alone. */
const states = {
  serving: { tile: accent, sign: "" },
  curating: { tile: accent, sign: '<path d="M46 31q2 13 15 15-13 2-15 15-2-13-15-15 13-2 15-15Z"/>' },
  paused: { tile: grey, sign: '<path d="M36 35h8v23h-8zM48 35h8v23h-8z"/>' },
  locked: {
    tile: grey,
    sign: '<path fill-rule="evenodd" d="M35 44h3v-3a8 8 0 0 1 16 0v3h3v14H35zM42 44h8v-3a4 4 0 0 0-8 0z"/>',
  },
  stopped: { tile: grey, sign: '<path d="m35 39 4-4 7 7 7-7 4 4-7 7 7 7-4 4-7-7-7 7-4-4 7-7z"/>' },
};

function trayIcon({ tile, sign }, ink, viewBox) {
  return `<svg xmlns="http://www.w3.org/2000/svg" width="64" height="64" viewBox="${viewBox}">
    <mask id="clear"><rect width="64" height="64" fill="#fff"/>${sign && '<circle cx="46" cy="46" r="18"/>'}</mask>
    <rect width="64" height="64" rx="14" fill="${tile}"/>
    <g fill="${ink}"><g mask="url(#clear)">${stones}</g>${sign}</g>
  </svg>`;
}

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
async function drawIco(svg, sizes) {
  const images = await Promise.all(sizes.map((size) => draw(svg, size)));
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
writeFileSync(new URL("cairn.ico", folder), await drawIco(icon, [16, 24, 32, 48, 256]));
for (const [name, state] of Object.entries(states)) {
  const tiled = trayIcon(state, paper, "0 0 64 64");
  const template = trayIcon({ ...state, tile: "none" }, "#000", "6 5 56 56");
  writeFileSync(new URL(`tray/${name}.png`, folder), await draw(tiled, 64, { hardEdges: true }));
  writeFileSync(new URL(`tray/${name}-template.png`, folder), await draw(template, 64));
  writeFileSync(new URL(`tray/${name}.ico`, folder), await drawIco(tiled, [16, 24, 32, 48]));
}
await browser.close();
