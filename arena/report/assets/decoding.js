// The inverse of arena/report/encoding.py.

/** Return a Response whose body is the base64 `text`, inflated. */
export function decompress(text) {
  const bytes = Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")));
}

async function decodeTrack({ frames, step, data }) {
  const planes = new Uint8Array(await decompress(data).arrayBuffer());
  const words = new Int16Array(planes.length / 2);
  for (let i = 0; i < words.length; i++) {
    const zigzag = planes[i] | (planes[words.length + i] << 8);
    words[i] = (i % frames ? words[i - 1] : 0) + ((zigzag >>> 1) ^ -(zigzag & 1));
  }
  const get = (frame, item = 0) => words[item * frames + frame] * step;
  const getPoint = (frame, n = 0) => ({ x: get(frame, 2 * n), y: get(frame, 2 * n + 1) });
  return { frameCount: frames, get, getPoint };
}

/** Decode each track of `encoded`. A track holds numbers or points, by frame and item. */
export async function decodeTracks(encoded) {
  const decodeEntry = async ([name, track]) => [name, await decodeTrack(track)];
  return Object.fromEntries(await Promise.all(Object.entries(encoded).map(decodeEntry)));
}
