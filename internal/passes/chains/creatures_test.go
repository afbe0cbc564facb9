package chains_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rigbuild/rigbuild/internal/passes/chains"
	"github.com/rigbuild/rigbuild/internal/testing/chainstest"
	"github.com/rigbuild/rigbuild/passes/model"
)

// expect checks entries such as "LeftLeg=a..b", "Head=h" and, for a label that must be absent, "Tail=".
// Bones are named as in skeleton, whatever the labeller saw.
func expect(t *testing.T, skeleton model.Skeleton, result chains.Result, entries string) {
	t.Helper()
	for entry := range strings.SplitSeq(entries, ",") {
		label, want, _ := strings.Cut(strings.TrimSpace(entry), "=")
		got := ""
		if label == "pelvis" {
			got = skeleton[result.Pelvis].Name
		} else if c := result.Chain(label); c != nil {
			got = skeleton[c.Start()].Name
			if len(c.Bones) > 1 {
				got += ".." + skeleton[c.End()].Name
			}
		}
		if got != want {
			t.Errorf("%s is %q, want %q", label, got, want)
		}
	}
}

func centipede(pairs int, hands bool) model.Skeleton {
	var drawing strings.Builder
	drawing.WriteString("root 0,0,0 > seg0 0,20,0\nseg0 > rear1 0,20,-20 > rear2 0,22,-40")
	for n := range pairs {
		z := 30 * n
		fmt.Fprintf(&drawing, "\nseg%d > seg%d 0,20,%d", n, n+1, z+30)
		fmt.Fprintf(&drawing, "\nseg%d > a%[1]d_# 8,20,%d > b%[1]d_# 35,35,%[2]d > c%[1]d_# 60,0,%[2]d", n, z)
		if hands && n == 5 {
			drawing.WriteString(chainstest.Fingers("c5_#", 60, 0, float64(z), func(digit, joint int) string {
				if joint == 0 || joint == 4 {
					return ""
				}
				return fmt.Sprintf("%s%d_#", []string{"thumb", "index", "middle", "ring", "pinky"}[digit], joint)
			}))
		}
	}
	fmt.Fprintf(&drawing, "\nseg%d > feeler1_# 4,24,%d > feeler2_# 12,40,%d > feeler3_# 20,50,%d", pairs, 30*pairs+5, 30*pairs+15, 30*pairs+30)
	return chainstest.Draw("L", "R", drawing.String())
}

const quadruped = `
	root 0,0,0 > hips 0,100,-60 > spine1 0,102,-30 > spine2 0,102,0 > chest 0,104,40
	hips > tail1 0,102,-75 > tail2 0,95,-100 > tail3 0,80,-120
	hips > hind1_# 15,95,-62 > hind2_# 16,62,-48 > hind3_# 16,35,-70 > hind4_# 16,4,-64
	chest > fore1_# 15,92,42 > fore2_# 15,60,36 > fore3_# 15,30,42 > fore4_# 15,4,43`

func TestCreatures(t *testing.T) {
	const fourLegs = "pelvis=hips, Root=root, Tail=tail1..tail3, LeftLeg=hind1_L..hind4_L, RightLeg=hind1_R..hind4_R, "
	for _, tt := range []struct {
		name     string
		skeleton model.Skeleton
		want     string
	}{
		{"centipede", centipede(30, false), `pelvis=seg0, Spine=seg1..seg29, Head=seg30, Tail=rear1..rear2, LeftLeg=a0_L..c0_L, RightLegA=a1_R..c1_R,
			LeftLegZ=a26_L..c26_L, LeftLegAA=a27_L..c27_L, LeftLegAB=a28_L..c28_L, LeftLegAC=, RightArm=a29_R..c29_R`},
		{"fingers on a lettered leg", centipede(8, true), `LeftLegE=a5_L..c5_L, LeftThumbE=thumb1_L..thumb3_L, LeftIndexE=index1_L..index3_L,
			RightPinkyE=pinky1_R..pinky3_R, LeftIndex=, LeftArm=a7_L..c7_L`},
		{"centaur", chainstest.Draw("L", "R", quadruped+`
			chest > waist 0,125,52 > torso 0,155,54 > neck 0,178,53 > head 0,190,55
			torso > clavicle_# 3,172,55 > upperarm_# 19,171,52 > forearm_# 46,171,51 > hand_# 72,171,52`),
			fourLegs + "LeftLegA=fore1_L..fore4_L, LeftArm=upperarm_L..hand_L, RightClavicle=clavicle_R, Spine=spine1..torso, Neck=neck, Head=head"},
		{"three heads", chainstest.Draw("L", "R", quadruped+`
			chest > neck1_# 10,112,52 > neck2_# 22,128,66 > head_# 32,142,80 > jaw_# 33,136,88
			head_# > eye_# 34,147,90
			chest > neck1 0,114,54 > neck2 0,132,70 > head 0,148,85 > jaw 0,142,93
			head > eye 0,153,95`),
			fourLegs + "LeftArm=fore1_L..fore4_L, LeftLegA=, Head=head, HeadA=head_L, HeadB=head_R, Neck=neck1..neck2, NeckA=neck1_L..neck2_L, NeckB=neck1_R..neck2_R"},
		{"two heads", chainstest.Draw("L", "R", quadruped+`
			chest > neck1_# 10,112,52 > neck2_# 22,128,66 > head_# 32,142,80`),
			fourLegs + "LeftArm=fore1_L..fore4_L, LeftLegA=, Head=head_L, HeadA=head_R, NeckA=neck1_R..neck2_R"},
		{"limbs named as machinery", chainstest.Draw("L", "R", `
			hips 0,100,0 > belly 0,120,0 > chest 0,140,0 > neck 0,155,0 > head 0,165,0
			hips > thigh_fk_# 10,95,0 > calf_fk_# 10,50,2 > foot_fk_# 10,5,0
			chest > arm_fk_# 18,148,0 > forearm_fk_# 45,148,0 > hand_fk_# 70,148,0`),
			"LeftLeg=thigh_fk_L..foot_fk_L, RightArm=arm_fk_R..hand_fk_R, Spine=belly..chest, Head=head"},
		{"antlers and ears", chainstest.Draw("L", "R", quadruped+`
			chest > neck 0,120,58 > head 0,145,75 > jaw 0,138,85
			head > antler1_# 5,155,74 > antler2_# 20,180,68 > antler3_# 30,205,60
			antler2_# > antler4_# 22,200,85
			head > ear1_# 8,150,70 > ear2_# 15,146,68 > ear3_# 19,135,68`),
			fourLegs + "LeftArm=fore1_L..fore4_L, LeftLegA=, Head=head, Neck=neck, Spine=spine1..chest"},
		{"one arm", chainstest.Draw("L", "R", `
			hips 0,100,0 > spine 0,120,0 > chest 0,140,0 > neck 0,155,0 > head 0,165,0
			hips > thigh_# 10,95,0 > calf_# 10,50,2 > foot_# 10,5,0
			chest > arm_R -18,148,0 > forearm_R -45,148,0 > hand_R -70,148,0`),
			"LeftLeg=thigh_L..foot_L, RightLeg=thigh_R..foot_R, RightArm=arm_R..hand_R, LeftArm=, Head=head"},
		{"a joint for each limb", chainstest.Draw("L", "R", `
			body 0,12,0 > head 0,24,0
			body > leg_# 2,11,0
			body > arm_# 5,22,0`), "pelvis=body, LeftLeg=leg_L, RightArm=arm_R, Head=head"},
		{"mannequin", chainstest.Mannequin(), `pelvis=pelvis, Root=root, Spine=spine_01..spine_05, Neck=neck_01..neck_02, Head=head, Tail=, LeftLegA=,
			LeftLeg=thigh_l..ball_l, LeftClavicle=clavicle_l, LeftArm=upperarm_l..hand_l, RightThumb=thumb_01_r..thumb_03_r,
			LeftIndexMetacarpal=index_metacarpal_l, LeftIndex=index_01_l..index_03_l, LeftPinky=pinky_01_l..pinky_03_l`},
		{"mixamo", chainstest.Mixamo(), `pelvis=m:Hips, Root=, Spine=m:Spine..m:Spine2, Neck=m:Neck, Head=m:Head, LeftLeg=m:LeftUpLeg..m:LeftToeBase,
			LeftClavicle=m:LeftShoulder, LeftArm=m:LeftArm..m:LeftHand, LeftRing=m:LeftHandRing1..m:LeftHandRing3, LeftRingMetacarpal=`},
	} {
		t.Run(tt.name, func(t *testing.T) { expect(t, tt.skeleton, find(t, tt.skeleton), tt.want) })
		t.Run(tt.name+" nameless", func(t *testing.T) {
			result := find(t, chainstest.Nameless(tt.skeleton))
			expect(t, tt.skeleton, result, tt.want)
			for _, c := range result.Chains {
				if c.Guess == "" {
					t.Errorf("%s is not marked as a guess", c.Label)
				}
			}
		})
	}
}

func TestABipedSavedOnItsBack(t *testing.T) {
	skeleton := chainstest.Draw("L", "R", `
		hips 0,10,0 > spine 0,10,-20 > chest 0,10,-40 > neck 0,10,-55 > head 0,10,-65
		hips > thigh_# 10,10,5 > calf_# 10,30,45 > foot_# 10,8,85 > toe_# 10,20,92
		chest > arm_# 18,10,-48 > forearm_# 40,8,-35 > hand_# 55,8,-15`)
	expect(t, skeleton, find(t, skeleton), "LeftLeg=thigh_L..toe_L, RightLeg=thigh_R..toe_R, LeftArm=arm_L..hand_L, RightArm=arm_R..hand_R")
}

func TestWingsBesideForelegs(t *testing.T) {
	skeleton := chainstest.Draw("L", "R", quadruped+"\nchest > wing1_# 8,115,45 > wing2_# 60,130,40 > wing3_# 140,130,30")
	expect(t, skeleton, find(t, skeleton), "LeftArm=fore1_L..fore4_L, LeftWing=wing1_L..wing3_L, LeftLegA=")
}

func TestRealFiles(t *testing.T) {
	const spider = `pelvis=Body, Root=Root, Head=Head, Tail=Abdomen, LeftLeg=BackLeg.L..BackLeg3.L, LeftLegA=MidBackLeg.L..MidBackLeg3.L,
		RightLegB=MidFrontLeg.R..MidFrontLeg3.R, LeftArm=FrontLeg.L..FrontLeg3.L, RightArm=FrontLeg.R..FrontLeg3.R, LeftLegC=`
	for file, want := range map[string]string{
		"fbx/quaternius/Spider.fbx":          spider,
		"gltf/quaternius/Spider.glb":         spider,
		"fbx/quaternius/KnightCharacter.fbx": "pelvis=Body, Spine=Abdomen..Torso, LeftLeg=UpperLeg.L..LowerLeg.L, LeftArm=UpperArm.L..Palm.L, LeftLegA=",
		"fbx/quaternius/Dragon.fbx":          "LeftLeg=UpperLeg.L..Feet.L, LeftArm=Wing1.L..Wing4.L, Head=Head, Tail=Tail1..Tail4",
		"gltf/kaykit/Knight.glb":             "pelvis=hips, LeftLeg=upperleg.l..toes.l, LeftArm=upperarm.l..hand.l, LeftLegA=, Head=head",
	} {
		t.Run(file, func(t *testing.T) {
			skeleton := chainstest.Gathered(t, file)
			expect(t, skeleton, find(t, skeleton), want)
		})
	}
}
