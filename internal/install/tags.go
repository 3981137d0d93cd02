package install

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"

	"github.com/ensureslr/ensure-slr/internal/role"
)

const maxTags = 50

// A stack passes its tags on to the role and the bucket, so the limits are those of IAM and S3.
var tagText = regexp.MustCompile(`^[\pL\pZ\pN_.:/=+@-]+$`)

func isTagText(text string, longest int) bool {
	return tagText.MatchString(text) && utf8.RuneCountInString(text) <= longest
}

func validateTags(tags map[string]string) error {
	const characters = "letters, digits, spaces and _.:/=+-@"
	if len(tags) > maxTags {
		return fmt.Errorf("%d tags are given, and CloudFormation allows at most %d", len(tags), maxTags)
	}
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		switch {
		case !isTagText(key, 128) || reservedTag(key):
			return fmt.Errorf("%s is not a tag's key: give 1 to 128 %s, and do not start with aws:, which AWS reserves", role.Quote(key), characters)
		case !isTagText(tags[key], 256):
			return fmt.Errorf("the tag %s is %s: give 1 to 256 %s", key, role.Quote(tags[key]), characters)
		}
	}
	return nil
}

func reservedTag(key string) bool { return strings.HasPrefix(strings.ToLower(key), "aws:") }

// mergeTags adds the given tags to the present ones, because an update removes any that it leaves out.
func mergeTags(present, given map[string]string) map[string]string {
	all := map[string]string{}
	maps.Copy(all, present)
	maps.Copy(all, given)
	return all
}

func readTags(list []types.Tag) map[string]string {
	tags := map[string]string{}
	for _, tag := range list {
		if key := aws.ToString(tag.Key); !reservedTag(key) {
			tags[key] = aws.ToString(tag.Value)
		}
	}
	return tags
}

func tagList(tags map[string]string) []types.Tag {
	var list []types.Tag
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		list = append(list, types.Tag{Key: &key, Value: new(tags[key])})
	}
	return list
}
