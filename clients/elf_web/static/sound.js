// A sound for the guest's turn, a whisper and an offer. A title is not seen across a room.

const TUNES = { turn: [660, 880], whisper: [1175, 1175], offer: [523, 659, 784], notice: [440] };
const NOTE = 0.13;
const box = document.getElementById("sound");
let audio = null;

const isOn = () => localStorage.getItem("sound") !== "off";

export function ring(why) {
  if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.(30);
  if (!isOn() || audio?.state !== "running") return;
  TUNES[why].forEach((frequency, place) => {
    const start = audio.currentTime + place * NOTE;
    const tone = new OscillatorNode(audio, { frequency, type: "triangle" });
    const volume = new GainNode(audio, { gain: 0.5 });
    volume.gain.setTargetAtTime(0, start, NOTE / 2);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 2 * NOTE);
  });
}

// A browser lets a page sound only after a tap, and an iPhone takes that back when it is locked.
for (const event of ["click", "touchend", "keydown"]) {
  addEventListener(event, () => {
    audio ??= window.AudioContext && new AudioContext();
    audio?.resume().catch(() => {});
  });
}

if (box) box.checked = isOn();
box?.addEventListener("change", () => {
  localStorage.setItem("sound", box.checked ? "on" : "off");
  ring("turn");
});
