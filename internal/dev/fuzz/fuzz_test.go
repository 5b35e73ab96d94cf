package fuzz_test

import (
	"context"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/internal/dev/fuzz"
	"github.com/batonphys/baton/internal/dev/scenario"
)

func TestInventedStoriesCanBeReadAndUseEveryWord(t *testing.T) {
	var all strings.Builder
	sizes, older := map[int]int{}, 0
	for seed := range uint64(200) {
		text := fuzz.Invent(seed, 10*time.Second)
		require.Equal(t, text, fuzz.Invent(seed, 10*time.Second))
		story, err := scenario.Parse("story", []byte(text))
		require.NoError(t, err, text)
		sizes[story.Peers()]++
		all.WriteString(text)
		older += strings.Count(text, "protocol 1")
		if seed%10 == 0 {
			assert.GreaterOrEqual(t, story.Peers(), 8)
		}
	}
	assert.Positive(t, sizes[2])
	assert.Equal(t, 40, older)
	for _, word := range strings.Fields(`grab carry release push teleport spawn despawn announce set send walk join leave crash freeze
		clock cut oneway partition heal burst= rate= duplicate= steal forecast personal
		sphere= capsule= hull= compound= fixed ball hinge slider distance
		tickrate impulse force keep off attach detach move replace redefine cooperative probe nudge wild
		show hand= force= torque= of= .left kinematic
		hills patches= cylinder= feet= center= moments= lock= cone wheel stiffness= motor= break= snap= control`) {
		assert.True(t, strings.Contains(all.String(), word), word)
	}
}

func TestAFewSeedsPass(t *testing.T) {
	seeds := 7
	if testing.Short() {
		seeds = 2
	}
	report, err := fuzz.Campaign{Start: 1, Seeds: seeds, Length: 10 * time.Second, Workers: 2}.Run(t.Context())
	require.NoError(t, err)
	for _, finding := range report.Findings {
		t.Error(finding.Failure)
	}
	assert.Equal(t, seeds, report.Seeds)
	assert.Positive(t, report.ContestedClaims)
	assert.Greater(t, report.Simulated, time.Duration(seeds)*10*time.Second)
}

func TestACancelledCampaignCountsNoUnfinishedSeed(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	campaign := fuzz.Campaign{Start: 1, Seeds: 1000, Length: time.Millisecond, Progress: func(fuzz.Report) { cancel() }}
	report, err := campaign.Run(ctx)
	assert.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, 1, report.Seeds)
}

func TestShrinkingKeepsOnlyWhatTheFailureNeeds(t *testing.T) {
	story, err := scenario.Parse("story", []byte(`
		peers a b c
		net delay=20ms loss=1%
		object ball sphere=0.2 at=3,0.2,0
		0.1s b push ball velocity=0,1,0
		0.1s partition a | b c
		0.2s a spawn crate box=1 at=9,1,0 mass=2
		0.3s c freeze 1s
		0.5s expect gone crate`))
	require.NoError(t, err)
	result, err := story.Play(t.Context(), scenario.Options{})
	require.NoError(t, err)
	require.Len(t, result.Failures, 1)

	text, failure := fuzz.Shrink(t.Context(), story, result.Failures[0])
	assert.Equal(t, "peers a\n\n0.2s    a spawn crate box=1 at=9,1,0\n0.5s    expect gone crate\n", text)
	assert.Equal(t, 4, failure.Line)
}

func TestShrinkingDropsAvatarsProbesAndPieces(t *testing.T) {
	story, err := scenario.Parse("story", []byte(`
		peers a b
		tickrate b 30
		probe p
		object vase box=0.4 at=0,0.2,0 cooperative
		object gun box=0.2 at=2,0.1,0
		0s   b avatar show at=3,1.7,3 capsule=0.2,1.7
		0.1s a attach gun to=b.left
		0.1s b nudge p
		0.2s a replace vase with=x,y,z box=0.1
		0.3s b impulse z by=0,1,0
		0.5s expect gone y`))
	require.NoError(t, err)
	result, err := story.Play(t.Context(), scenario.Options{})
	require.NoError(t, err)
	text, _ := fuzz.Shrink(t.Context(), story, result.Failures[0])
	assert.Equal(t, "peers a\nobject vase box=0.4 at=0,0.2,0\n\n0.2s    a replace vase with=y box=0.1\n0.5s    expect gone y\n", text)
}

func TestShrinkingKeepsWhatLetsAnObjectRest(t *testing.T) {
	story, err := scenario.Parse("story", []byte("peers a\nobject ball sphere=0.2 at=3,0.2,0 rolling=0.1 mass=2 damping=0.5\n0s expect gone ball"))
	require.NoError(t, err)
	result, err := story.Play(t.Context(), scenario.Options{})
	require.NoError(t, err)
	text, _ := fuzz.Shrink(t.Context(), story, result.Failures[0])
	assert.Contains(t, text, "at=3,0.2,0 rolling=0.1 damping=0.5\n")
}

func BenchmarkSeeds(b *testing.B) {
	var played time.Duration
	for b.Loop() {
		report, err := fuzz.Campaign{Start: 1, Seeds: 24, Length: 10 * time.Second, Workers: runtime.GOMAXPROCS(0)}.Run(b.Context())
		require.NoError(b, err)
		played += report.PeerTime
	}
	b.ReportMetric(played.Seconds()/b.Elapsed().Seconds(), "peer-s/s")
}

func TestAStoryNamesNoPieceOfAReplacementThatCameAfterItsEnd(t *testing.T) {
	_, err := scenario.Parse("late.scenario", []byte(fuzz.Invent(303389, 10*time.Second)))
	require.NoError(t, err)
}
