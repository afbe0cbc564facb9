//Maya ASCII 2018 scene
//Name: x42_tag.ma
//Codeset: UTF-8
// Import this file, parent x42_tag to a joint, and type the tag's name into its Treat As Tag attribute.
// The arrows are curves, so they are not exported: X is red, Y is green and Z is blue.
requires maya "2018";
currentUnit -l centimeter -a degree -t film;
createNode transform -n "x42_tag";
	addAttr -ci true -sn "treat_as_tag" -ln "treat_as_tag" -dt "string";
	setAttr ".treat_as_tag" -type "string" "tag_name";
createNode nurbsCurve -n "x42_tagXShape" -p "x42_tag";
	setAttr -k off ".v";
	setAttr ".ove" yes;
	setAttr ".ovc" 13;
	setAttr ".cc" -type "nurbsCurve"
		1 7 0 no 3
		8 0 1 2 3 4 5 6 7
		8
		0 0 0
		10 0 0
		8 1 0
		8 -1 0
		10 0 0
		8 0 1
		8 0 -1
		10 0 0
		;
createNode nurbsCurve -n "x42_tagYShape" -p "x42_tag";
	setAttr -k off ".v";
	setAttr ".ove" yes;
	setAttr ".ovc" 14;
	setAttr ".cc" -type "nurbsCurve"
		1 7 0 no 3
		8 0 1 2 3 4 5 6 7
		8
		0 0 0
		0 10 0
		0 8 1
		0 8 -1
		0 10 0
		1 8 0
		-1 8 0
		0 10 0
		;
createNode nurbsCurve -n "x42_tagZShape" -p "x42_tag";
	setAttr -k off ".v";
	setAttr ".ove" yes;
	setAttr ".ovc" 6;
	setAttr ".cc" -type "nurbsCurve"
		1 7 0 no 3
		8 0 1 2 3 4 5 6 7
		8
		0 0 0
		0 0 10
		1 0 8
		-1 0 8
		0 0 10
		0 1 8
		0 -1 8
		0 0 10
		;
// End of x42_tag.ma
