package fakecfn

import (
	"cmp"
	"errors"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
)

// Keys returns the keys of the objects in a bucket, sorted.
func (c *Cloud) Keys(bucket string) []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Sorted(maps.Keys(c.buckets[bucket]))
}

// ServeS3 answers HeadObject and PutObject, in the path style.
func (c *Cloud) ServeS3(w http.ResponseWriter, r *http.Request) {
	action := map[string]string{http.MethodHead: "HeadObject", http.MethodPut: "PutObject"}[r.Method]
	bucket, key, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	body, err := io.ReadAll(r.Body)
	allowed, fault := c.admit(action)

	fault.Apply(w, r, func(w http.ResponseWriter) {
		c.mu.Lock()
		defer c.mu.Unlock()
		objects := c.buckets[bucket]
		switch {
		case err != nil || action == "":
			http.Error(w, "<Error><Code>NotImplemented</Code></Error>", http.StatusNotImplemented)
		case objects == nil:
			http.Error(w, "<Error><Code>NoSuchBucket</Code></Error>", http.StatusNotFound)
		// S3 checks the owner only if it is given. Here it must be, so that tests notice.
		case !allowed || r.Header.Get("X-Amz-Expected-Bucket-Owner") != c.IAM.ID:
			http.Error(w, "<Error><Code>AccessDenied</Code><Message>Access Denied</Message></Error>", http.StatusForbidden)
		case r.Method == http.MethodPut:
			objects[key] = string(body)
		case objects[key] == "":
			w.WriteHeader(http.StatusNotFound)
		}
	})
}

func (c *Cloud) putBucket(r *Resource) {
	c.mu.Lock()
	defer c.mu.Unlock()
	r.PhysicalID = cmp.Or(text(r.Properties["BucketName"]), strings.ToLower(r.PhysicalID))
	r.Attributes["Arn"] = "arn:" + c.IAM.Partition + ":s3:::" + r.PhysicalID
	if c.buckets[r.PhysicalID] == nil {
		c.buckets[r.PhysicalID] = map[string]string{}
	}
}

// Object reads an object. It reports whether a stack of this Cloud made the bucket.
func (c *Cloud) Object(bucket, key string) (content string, ours bool, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	objects, ours := c.buckets[bucket]
	if ours && objects[key] == "" {
		return "", true, errors.New("error occurred while GetObject. S3 Error Code: NoSuchKey")
	}
	return objects[key], ours, nil
}

// object reads a function's code.
func (c *Cloud) object(bucket, key string) (string, error) {
	content, ours, err := c.Object(bucket, key)
	if !ours && bucket != "" && c.OtherBuckets != nil {
		return c.OtherBuckets(bucket, key)
	}
	return content, err
}

// PutObject puts an object in a bucket that a stack made.
func (c *Cloud) PutObject(bucket, key, content string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.buckets[bucket][key] = content
}

// BucketPolicy returns the policy that a stack gave a bucket, as JSON.
func (c *Cloud) BucketPolicy(bucket string) []byte {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, s := range c.stacks {
		if s.shown.status == "" || strings.HasSuffix(s.shown.status, "_IN_PROGRESS") {
			continue
		}
		for _, r := range s.Resources {
			if r.Type == "AWS::S3::BucketPolicy" && r.Properties["Bucket"] == bucket {
				return marshal(r.Properties["PolicyDocument"])
			}
		}
	}
	return nil
}
