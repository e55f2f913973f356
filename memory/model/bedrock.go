package model

import (
	"context"
	"errors"
	"net/url"
	"sync/atomic"

	"github.com/aws/aws-sdk-go-v2/aws"
	awsconfig "github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime"
	"github.com/aws/smithy-go/logging"

	"memplay/memory"
)

const (
	bedrockName = "bedrock"
	bedrockURL  = "AWS_ENDPOINT_URL_BEDROCK_RUNTIME"
)

// These stand in for the SDK's errors, which quote addresses and file names.
const (
	errAWSConfig = setupError(
		"cannot read the AWS configuration; check AWS_PROFILE, the other AWS_ variables and the shared config files",
	)
	errAWSRegion      = setupError("needs a region; set AWS_REGION, or a region in the AWS profile")
	errAWSCredentials = setupError(
		"found no usable AWS credentials; set AWS_BEARER_TOKEN_BEDROCK, AWS_PROFILE, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, " +
			"or log in again",
	)
	errAWSAddress = setupError("has no usable address; check AWS_REGION and " + bedrockURL + ", which must be https:// for a bearer token")
)

var bedrockChecklist = checklist{
	address: "AWS_REGION or " + bedrockURL,
	access:  "the AWS credentials, that they allow bedrock:InvokeModelWithResponseStream, and the account's access to the model",
	name:    "the model's ID, and that it is served in AWS_REGION",
	request: "the model's ID (newer ones need an inference profile's, which starts with us., eu. or global.), " + checkRequest,
	answer:  "that " + bedrockURL + ", if it is set, points at Bedrock's runtime API",
}

// bedrock is a real model behind Amazon Bedrock's Converse API.
type bedrock struct {
	caller
	converseDialect
	loaded atomic.Pointer[bedrockruntime.Client]
}

func newBedrock(spec, model string, config Config) *bedrock {
	return &bedrock{
		caller:          caller{spec: spec, timeout: config.Timeout, check: bedrockChecklist},
		converseDialect: newConverseDialect(model),
	}
}

func (b *bedrock) complete(ctx context.Context, req Request, progress func(string)) (memory.Completion, *httpAttempt, error) {
	input, reply := b.request(req).input(b.model), converseReply{}
	attempt, err := b.runAttempt(ctx, func(ctx context.Context, attempt *httpAttempt) error {
		client, err := b.client(ctx)
		if err != nil {
			return err
		}
		output, err := client.ConverseStream(ctx, input, sendThrough(attempt))
		if err != nil {
			if !attempt.sent && !errors.Is(err, errAWSCredentials) {
				err = errAWSAddress
			}
			return err
		}
		stream := output.GetStream()
		defer stream.Close()
		return reply.read(stream, func() {
			text := reply.completion().Text
			attempt.noteAnswer(text)
			progress(text)
		})
	})
	return reply.completion(), attempt, err
}

// client reads the AWS configuration on first use, since that may contact the instance's metadata service.
func (b *bedrock) client(ctx context.Context) (*bedrockruntime.Client, error) {
	if client := b.loaded.Load(); client != nil {
		return client, nil
	}
	config, err := awsconfig.LoadDefaultConfig(ctx, awsconfig.WithLogger(logging.Nop{}))
	if err != nil {
		return nil, errAWSConfig
	}
	if config.Region == "" {
		return nil, errAWSRegion
	}
	client := bedrockruntime.NewFromConfig(config, func(o *bedrockruntime.Options) {
		o.Retryer, o.RetryMaxAttempts = aws.NopRetryer{}, 0 // the function retry does the retrying
	})
	b.loaded.Store(client)
	return client, nil
}

// sendThrough makes the SDK send its request through attempt, and records the credentials that the SDK finds so that errors can hide
// them.
func sendThrough(attempt *httpAttempt) func(*bedrockruntime.Options) {
	return func(o *bedrockruntime.Options) {
		attempt.client, o.HTTPClient = o.HTTPClient, attempt
		if base, err := url.Parse(aws.ToString(o.BaseEndpoint)); err == nil {
			attempt.secrets.addAddress(base)
		}
		chain := o.Credentials
		o.Credentials = aws.CredentialsProviderFunc(func(ctx context.Context) (aws.Credentials, error) {
			found, err := chain.Retrieve(ctx)
			if err != nil {
				return found, errAWSCredentials
			}
			attempt.secrets.add(found.AccessKeyID, found.SecretAccessKey, found.SessionToken)
			return found, nil
		})
	}
}
