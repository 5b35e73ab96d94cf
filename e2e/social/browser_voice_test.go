//go:build e2e && linux

package social

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/e2e/internal/browser"
	"github.com/batonphys/baton/e2e/internal/process"
	"github.com/batonphys/baton/e2e/internal/site"
)

// A sentence is made this many frames long, and repeats.
const sentenceFrames, frameSamples = 120, 960

// synthesise returns a sentence as 16-bit samples at 48 kHz, and a WAV file of them.
func synthesise(t *testing.T, text string) (pcm []byte, file string) {
	const header, rate = 44, 22050
	wav, err := exec.Command("espeak-ng", "--stdout", "-s", "150", text).Output()
	require.NoError(t, err, ".ci/steps/social.sh installs espeak-ng")
	require.EqualValues(t, rate, binary.LittleEndian.Uint32(wav[24:]))
	spoken := samplesOf(wav[header:])
	for i := range sentenceFrames * frameSamples {
		var x float64
		if at, part := math.Modf(float64(i) * rate / 48000); int(at)+1 < len(spoken) {
			x = spoken[int(at)]*(1-part) + spoken[int(at)+1]*part
		}
		pcm = binary.LittleEndian.AppendUint16(pcm, uint16(int16(x*32767)))
	}
	for at, value := range map[int]int{4: header - 8 + len(pcm), 24: 48000, 28: 2 * 48000, 40: len(pcm)} {
		binary.LittleEndian.PutUint32(wav[at:], uint32(value))
	}
	file = filepath.Join(t.TempDir(), "speech.wav")
	require.NoError(t, os.WriteFile(file, append(wav[:header], pcm...), 0o644))
	return pcm, file
}

func samplesOf(pcm []byte) (samples []float64) {
	for pair := range slices.Chunk(pcm[:len(pcm)&^1], 2) {
		samples = append(samples, float64(int16(binary.LittleEndian.Uint16(pair)))/32768)
	}
	return samples
}

// loudness has each frame's root mean square.
type loudness []float64

func loudnessOf(pcm []byte) (l loudness) {
	for frame := range slices.Chunk(samplesOf(pcm), frameSamples) {
		l = append(l, loudness(frame).overall())
	}
	return l
}

func (l loudness) overall() (sum float64) {
	for _, x := range l {
		sum += x * x / float64(len(l))
	}
	return math.Sqrt(sum)
}

func (l loudness) decibels() float64 { return 20 * math.Log10(l.overall()) }

// likeness is the correlation of a sentence's worth with a sentence, wherever in that it began.
func (l loudness) likeness(sentence loudness) (best float64) {
	const n = sentenceFrames
	for shift := range n {
		var x, y, xx, yy, xy float64
		for i, a := range l[len(l)-n:] {
			b := sentence[(i+shift)%n]
			x, y, xx, yy, xy = x+a, y+b, xx+a*a, yy+b*b, xy+a*b
		}
		if r := (n*xy - x*y) / math.Sqrt((n*xx-x*x)*(n*yy-y*y)); r > best {
			best = r
		}
	}
	return best
}

// talker opens a page in a browser of its own, whose microphone hears a file. It has the globals world,
// startVoice and head, which its avatar follows.
func talker(t *testing.T, url, microphone string) *browser.Page {
	page := browser.Start(t, "--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream", "--use-file-for-fake-audio-capture="+microphone).Open(url)
	page.Eval(nil, `
		const world = await (await import("@batonphys/baton")).World.join("/rooms/talk");
		let head = { position: { x: 0, y: 1.6, z: 0 } };
		setInterval(() => {
			world.setAvatar({ head, left: head, right: head });
			world.update(performance.now());
		}, 11);
		const loadedEarly = performance.getEntriesByType("resource").some(({ name }) => name.includes("/voice"));
		const { startVoice } = await import("@batonphys/baton/voice");
		const getUserMedia = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
		navigator.mediaDevices.getUserMedia = async (wanted) => (globalThis.stream = await getUserMedia(wanted));`)
	require.False(t, page.Is(`loadedEarly`), "a page that has not asked for voice loads none of it")
	return page
}

// tapVoice has a page's global ears fill with the loudness of what its voice plays, for each ear.
const tapVoice = `
	const { context } = voice.output;
	await context.audioWorklet.addModule(URL.createObjectURL(new Blob([` + "`" + `
		registerProcessor("tap", class extends AudioWorkletProcessor {
			sums = [0, 0];
			count = 0;
			process([ears]) {
				for (let i = 0; i < 128; i++) {
					for (const ear of [0, 1]) this.sums[ear] += (ears[ear]?.[i] ?? 0) ** 2;
					if (++this.count % 960 === 0) this.port.postMessage(this.sums.splice(0, 2, 0, 0).map((sum) => Math.sqrt(sum / 960)));
				}
				return true;
			}
		});` + "`" + `], { type: "text/javascript" })));
	const tap = new AudioWorkletNode(context, "tap");
	voice.output.connect(tap).connect(context.destination);
	let ears = [[], []];
	tap.port.onmessage = ({ data }) => data.forEach((level, ear) => ears[ear].push(level));`

// record returns so many frames of what a page plays, from half a second on.
func record(page *browser.Page, frames int) (left, right loudness) {
	var ears [2]loudness
	page.Eval(nil, `ears = [[], []]`)
	page.Await(`ears[0].length >= 25 + %s`, frames)
	page.Eval(&ears, `ears`)
	return ears[0][25:][:frames], ears[1][25:][:frames]
}

// hearSentence records until a page has played a sentence in one piece. A busy machine can break one up.
func hearSentence(t *testing.T, page *browser.Page, sentence loudness) (left, right loudness) {
	process.Until(t, "the sentence to be heard", func() bool {
		left, right = record(page, sentenceFrames)
		like := max(left.likeness(sentence), right.likeness(sentence))
		t.Logf("left %.1f dB, right %.1f dB, likeness %.2f", left.decibels(), right.decibels(), like)
		return like > 0.8
	})
	return left, right
}

func TestSpeechIsHeardInASecondBrowserFromWhereItsSpeakerStands(t *testing.T) {
	pcm, file := synthesise(t, "Catch. This one is for you.")
	other, _ := synthesise(t, "Absolutely nobody would say so")
	sentence, url := loudnessOf(pcm), site.Serve(t)
	speaker, listener := talker(t, url, file), talker(t, url, file)
	speaker.Eval(nil, `head.position.x = 2; const voice = await startVoice(world)`)
	assert.True(t, speaker.Is(`stream.getAudioTracks()[0].getSettings().echoCancellation`))
	listener.Eval(nil, `
		let [given, decoded] = [0, 0];
		AudioDecoder = class extends AudioDecoder {
			constructor({ output, error }) {
				super({ output: (sound) => ((decoded += sound.numberOfFrames / 960), output(sound)), error });
			}
		};
		const voice = await startVoice(world, { microphone: false, range: 20 });`+tapVoice)
	listener.Await(`world.links().some(({ peer, route }) => route === "direct" && world.voiceLevel(peer) > 0.01)`)

	left, near := hearSentence(t, listener, sentence)
	assert.Greater(t, near.decibels(), left.decibels()+3, "it is on the right")
	assert.Less(t, near.likeness(loudnessOf(other)), 0.8, "another sentence would not pass")

	speaker.Eval(nil, `head.position.x = 8`)
	_, far := hearSentence(t, listener, sentence)
	assert.Less(t, far.decibels(), near.decibels()-6, "it is fainter")

	// The speaker goes straight ahead, and the listener turns right.
	speaker.Eval(nil, `head.position = { x: 0, y: 1.6, z: -2 }`)
	listener.Eval(nil, `head.rotation = { x: 0, y: -Math.SQRT1_2, z: 0, w: Math.SQRT1_2 }`)
	left, right := hearSentence(t, listener, sentence)
	assert.Greater(t, left.decibels(), right.decibels()+3, "it is on the left")

	// A lost frame is concealed, and so gives as much sound as any other.
	listener.Eval(nil, `
		const hear = world.hear.bind(world);
		world.hear = (now) => hear(now).map((frame) => (++given % 10 === 0 ? { ...frame, data: null, lost: true } : frame));
		decoded = 0;`)
	listener.Await(`given > 200`)
	for _, silence := range [][2]string{{`voice.muted = true`, `voice.muted = false`}, {`head.position.z = -25`, `head.position.z = -2`}} {
		speaker.Eval(nil, silence[0])
		process.Until(t, "silence after "+silence[0], func() bool {
			left, _ := record(listener, 50)
			return left.decibels() < -90
		})
		listener.Await(`decoded >= given`)
		speaker.Eval(nil, silence[1])
		listener.Await(`ears[0].at(-1) > 0.005`)
	}

	speaker.Eval(nil, `for (let id = 0; id < 100; id++) clearInterval(id); await world.close()`)
	speaker.Await(`stream.getAudioTracks()[0].readyState === "ended"`)
}

func TestVoiceSaysWhyItCannotStart(t *testing.T) {
	page := browser.Start(t, "--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream=deny").Open(site.Serve(t))
	page.Eval(nil, `
		const { World } = await import("@batonphys/baton");
		const { startVoice } = await import("@batonphys/baton/voice");
		const [world, older] = [await World.join("/rooms/a"), await World.join("/rooms/b", { protocol: 1 })];`)
	for _, c := range [][2]string{
		{`startVoice(world)`, "microphone: the microphone was refused"},
		{`startVoice(world, { rang: 3 })`, `invalid: startVoice has no option "rang"`},
		{`startVoice(world, { range: -3 })`, "invalid: "},
		{`startVoice(older)`, "incompatible: "},
		{`(delete globalThis.AudioEncoder, startVoice(world))`, "unsupported: voice needs WebCodecs"},
	} {
		var failure string
		page.Eval(&failure, `await `+c[0]+`.then(() => "it started", (error) => error.code + ": " + error.message)`)
		assert.Contains(t, failure, c[1])
	}
}

func TestTheNativeExampleTalksWithAPage(t *testing.T) {
	built, err := exec.Command(site.Checkout.Path("examples/voice/build")).CombinedOutput()
	require.NoError(t, err, "%s", built)
	nativeSays, _ := synthesise(t, "Hello. Is anybody there?")
	pageSays, file := synthesise(t, "Yes. I can hear you well.")
	url, folder := site.Serve(t), t.TempDir()
	page := talker(t, url, file)
	// With no loudspeaker there is no echo, and to cancel it would only cut into both talking at once.
	page.Eval(nil, `const voice = await startVoice(world, { microphone: { echoCancellation: false } });`+tapVoice)

	in, out := filepath.Join(folder, "in"), filepath.Join(folder, "out")
	require.NoError(t, os.WriteFile(in, bytes.Repeat(nativeSays, 60), 0o644))
	program := site.Checkout.Path("dist/linux-" + runtime.GOARCH + "/voice")
	process.Start(t, "sh", "-c", fmt.Sprintf("exec %q %q <%q >%q", program, site.RoomAt(url, "talk"), in, out))

	hearSentence(t, page, loudnessOf(nativeSays))
	process.Until(t, "the example to play the page's sentence", func() bool {
		played, _ := os.ReadFile(out)
		return len(played) > len(pageSays) && loudnessOf(played[len(played)-len(pageSays):]).likeness(loudnessOf(pageSays)) > 0.8
	})
}
