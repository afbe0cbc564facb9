package cli

import (
	"bytes"
	"cmp"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/rigbuild/rigbuild/passes/model"
	"github.com/rigbuild/rigbuild/rules"
	"github.com/rigbuild/rigbuild/rules/export"
)

func (a *app) chainsCommand() *cobra.Command {
	query := &skeletonQuery{chains: true}
	var asHCL, pairing bool
	command := &cobra.Command{
		Use:   "chains FILE|TARGET",
		Short: "Label a skeleton's retargeting chains by Unreal's convention",
		Long: `Label the chains of any creature's skeleton, and find its retarget root. The table and the
JSON have the final names. The HCL has the source's, and pins every chain when it is
pasted into a target or its export_settings.`,
		Example: "  rigbuild chains spider.fbx --json\n  rigbuild chains //chars/spider:x42 --hcl\n" +
			"  rigbuild chains hero.fbx --pairing --set 'clip_files=[\"run.bvh\"]'",
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			query.single = query.json || asHCL
			if query.json && asHCL {
				return usagef("give --json or --hcl, not both")
			}
			if pairing {
				if query.single {
					return usagef("--pairing prints a table; leave out --json and --hcl")
				}
				return a.eachExport(command.Context(), args[0], query, a.printPairings)
			}
			return a.eachSkeleton(command.Context(), args[0], query, func(list *export.NameList, _ *rules.Placeholders) error {
				final := func(bone int) string { return list.ExportedNames[bone] }
				switch {
				case query.json:
					a.printf("%s", bytes.TrimSpace(list.Exported.JSON(final)))
				case asHCL:
					a.printf("%s", bytes.TrimSpace(list.Chains.HCL(func(bone int) string { return list.Skeleton[bone].Name })))
				default:
					a.printChains(list, final)
				}
				return nil
			})
		},
	}
	query.register(command)
	command.Flags().BoolVar(&asHCL, "hcl", false, "write pins for a BUILD file")
	command.Flags().BoolVar(&pairing, "pairing", false, "show which chain of each clip file drives each of the rig's")
	return command
}

func (a *app) printPairings(run *rules.Run, in *export.Input) error {
	if len(in.ClipFiles) == 0 {
		a.printf("the export uses no clip file")
	}
	pairings, err := in.ListPairings(run.Task)
	for _, pairing := range pairings {
		if pairing.Difference == "" {
			a.printf("%s is not retargeted: its bones pair by name", a.show(pairing.File))
			continue
		}
		a.printf("%s is retargeted, because of %s:", a.show(pairing.File), pairing.Difference)
		rows := [][]string{{"CHAIN", "BONES", "FOLLOWS", "BONES OF THE CLIP"}}
		for _, c := range pairing.Chains {
			rows = append(rows, []string{c.Label, c.Bones, cmp.Or(c.Source, "-"), cmp.Or(c.SourceBones, "-")})
		}
		a.printColumns(rows)
	}
	return err
}

func (a *app) printChains(list *export.NameList, name func(bone int) string) {
	found := &list.Exported
	if found.Pelvis == model.None {
		a.printf("no skeleton")
		return
	}
	remark := func(guess string) string {
		if guess == "" {
			return ""
		}
		return "a guess: " + guess
	}
	rows := [][]string{
		{"CHAIN", "START", "END", "BONES", "NOTE"},
		{"retarget root", name(found.Pelvis), "", "", remark(found.PelvisGuess)},
	}
	for _, c := range found.Chains {
		note := remark(c.Guess)
		if c.Pinned {
			note = "pinned"
		}
		rows = append(rows, []string{c.Label, name(c.Start()), name(c.End()), strconv.Itoa(len(c.Bones)), note})
	}
	a.printColumns(rows)
}
