package check

import "sync"

// trigger says that a resource of some type needs a service's role.
type trigger struct {
	resourceType string
	service      string // the principal without ".amazonaws.com"
	level        Level
	when         condition
}

// triggers is model-labelled from AWS's guides, CloudFormation's schemas and
// public failure reports. Where the evidence is missing or conflicts, the level
// is Automatic. A role that a resource names by ARN needs no line here.
var triggers = []trigger{
	{"AWS::ECS::Cluster", "ecs", Required, always},
	{"AWS::ECS::ClusterCapacityProviderAssociations", "ecs", Required, always},
	{"AWS::ECS::CapacityProvider", "ecs", Required, always},
	{"AWS::ECS::Service", "ecs", Required, without("Role")},

	// The elasticmapreduce namespace has no service-linked role.
	scalableTarget("appstream"),
	scalableTarget("cassandra"),
	scalableTarget("comprehend"),
	scalableTarget("custom-resource"),
	scalableTarget("dynamodb"),
	scalableTarget("ec2"),
	scalableTarget("ecs"),
	scalableTarget("elasticache"),
	scalableTarget("kafka"),
	scalableTarget("lambda"),
	scalableTarget("neptune"),
	scalableTarget("rds"),
	scalableTarget("sagemaker"),
	scalableTarget("workspaces"),

	{"AWS::EKS::Cluster", "eks", Required, always},
	// Kubernetes makes load balancers later, with a role that may not create this one.
	{"AWS::EKS::Cluster", "elasticloadbalancing", Required, always},
	{"AWS::EKS::Cluster", "outposts.eks-local", Automatic, with("OutpostConfig")},
	{"AWS::EKS::Nodegroup", "eks-nodegroup", Automatic, always},
	{"AWS::EKS::FargateProfile", "eks-fargate", Automatic, always},
	// CDK's eks.Cluster makes these through custom resources.
	{"Custom::AWSCDK-EKS-Cluster", "eks", Required, always},
	{"Custom::AWSCDK-EKS-Cluster", "elasticloadbalancing", Required, always},
	{"Custom::AWSCDK-EKS-FargateProfile", "eks-fargate", Automatic, always},

	// The sources disagree on which of the two roles a domain in a VPC uses.
	{"AWS::OpenSearchService::Domain", "es", Required, with("VPCOptions")},
	{"AWS::OpenSearchService::Domain", "opensearchservice", Required, with("VPCOptions")},
	{"AWS::Elasticsearch::Domain", "es", Required, with("VPCOptions")},
	{"AWS::Elasticsearch::Domain", "opensearchservice", Required, with("VPCOptions")},
	{"AWS::Elasticsearch::Domain", "es", Required, with("DomainEndpointOptions.CustomEndpointCertificateArn")},

	{"AWS::Batch::ComputeEnvironment", "batch", Required, without("ServiceRole")},
	{"AWS::Batch::ComputeEnvironment", "spot", Required, is("ComputeResources.Type", "SPOT")},
	{"AWS::Batch::ComputeEnvironment", "spotfleet", Required, is("ComputeResources.Type", "SPOT")},

	{"AWS::EC2::SpotFleet", "spot", Required, always},
	{"AWS::EC2::SpotFleet", "spotfleet", Required, always},
	{"AWS::EC2::EC2Fleet", "ec2fleet", Required, is("Type", "maintain", "request")},
	{"AWS::EC2::EC2Fleet", "ec2fleet", Required, without("Type")},
	{"AWS::EC2::LaunchTemplate", "spot", Automatic, spotTemplate},
	{"AWS::EC2::Instance", "spot", Automatic, through("LaunchTemplate.LaunchTemplateId", spotTemplate)},

	{"AWS::AutoScaling::AutoScalingGroup", "autoscaling", Required, without("ServiceLinkedRoleARN")},
	{"AWS::AutoScaling::AutoScalingGroup", "spot", Automatic, through("LaunchTemplate.LaunchTemplateId", spotTemplate)},
	{"AWS::AutoScaling::AutoScalingGroup", "spot", Automatic, through("LaunchConfigurationName", with("SpotPrice"))},
	{"AWS::AutoScaling::AutoScalingGroup", "spot", Automatic, isNot("MixedInstancesPolicy.InstancesDistribution.OnDemandPercentageAboveBaseCapacity", "100")},

	{"AWS::AppSync::GraphQLApi", "appsync", Required, is("XrayEnabled", "true")},
	{"AWS::BedrockAgentCore::Runtime", "runtime-identity.bedrock-agentcore", Required, always},
	{"AWS::CodeStarNotifications::NotificationRule", "codestar-notifications", Required, always},
	{"AWS::RDS::DBProxy", "rds", Required, always},
	{"AWS::Redshift::Cluster", "redshift", Required, always},

	// SAM's types count as what they expand to.
	{"AWS::Serverless::GraphQLApi", "appsync", Required, is("XrayEnabled", "true")},
	{"AWS::Serverless::Api", "ops.apigateway", Automatic, always},
	{"AWS::Serverless::HttpApi", "ops.apigateway", Automatic, with("Domain")},
	{"AWS::Serverless::Function", "ops.apigateway", Automatic, is("Events.*.Type", "Api")},
	{"AWS::Serverless::Function", "ops.apigateway", Automatic, both(is("Events.*.Type", "HttpApi"), global("HttpApi", "Domain"))},
	{"AWS::Serverless::StateMachine", "ops.apigateway", Automatic, is("Events.*.Type", "Api")},

	{"AWS::AccessAnalyzer::Analyzer", "access-analyzer", Automatic, always},
	{"AWS::AmazonMQ::Broker", "mq", Automatic, always},
	{"AWS::ApiGateway::DomainName", "ops.apigateway", Automatic, always},
	{"AWS::ApiGateway::RestApi", "ops.apigateway", Automatic, always},
	{"AWS::ApiGateway::VpcLink", "ops.apigateway", Automatic, always},
	{"AWS::ApiGatewayV2::DomainName", "ops.apigateway", Automatic, always},
	{"AWS::ApiGatewayV2::VpcLink", "ops.apigateway", Automatic, always},
	{"AWS::AppRunner::Service", "apprunner", Automatic, always},
	{"AWS::AppRunner::VpcConnector", "networking.apprunner", Automatic, always},
	{"AWS::Backup::Framework", "reports.backup", Automatic, always},
	{"AWS::Backup::ReportPlan", "reports.backup", Automatic, always},
	{"AWS::Backup::RestoreTestingPlan", "restore-testing.backup", Automatic, always},
	{"AWS::Chatbot::SlackChannelConfiguration", "management.chatbot", Automatic, always},
	{"AWS::CloudFront::Distribution", "logger.cloudfront", Automatic, with("DistributionConfig.CacheBehaviors.LambdaFunctionAssociations")},
	{"AWS::CloudFront::Distribution", "logger.cloudfront", Automatic, with("DistributionConfig.DefaultCacheBehavior.LambdaFunctionAssociations")},
	{"AWS::CloudFront::Distribution", "replicator.lambda", Automatic, with("DistributionConfig.CacheBehaviors.LambdaFunctionAssociations")},
	{"AWS::CloudFront::Distribution", "replicator.lambda", Automatic, with("DistributionConfig.DefaultCacheBehavior.LambdaFunctionAssociations")},
	{"AWS::CloudFront::VpcOrigin", "vpcorigin.cloudfront", Automatic, always},
	{"AWS::CloudWatch::Alarm", "events", Automatic, arnOf("AlarmActions", "automate", "")},
	{"AWS::CloudWatch::Alarm", "events", Automatic, arnOf("InsufficientDataActions", "automate", "")},
	{"AWS::CloudWatch::Alarm", "events", Automatic, arnOf("OKActions", "automate", "")},
	{"AWS::Cognito::UserPool", "email.cognito-idp", Automatic, is("EmailConfiguration.EmailSendingAccount", "DEVELOPER")},
	{"AWS::Config::ConformancePack", "config-conforms", Automatic, always},
	{"AWS::Config::RemediationConfiguration", "remediation.config", Automatic, always},
	{"AWS::Connect::Instance", "connect", Automatic, always},
	{"AWS::DAX::Cluster", "dax", Automatic, always},
	{"AWS::DSQL::Cluster", "dsql", Automatic, always},
	{"AWS::DynamoDB::GlobalTable", "replication.dynamodb", Automatic, always},
	{"AWS::EC2::CapacityReservationFleet", "capacity-reservation-fleet", Automatic, always},
	{"AWS::EC2::ClientVpnEndpoint", "clientvpn", Automatic, always},
	{"AWS::EC2::InstanceConnectEndpoint", "ec2-instance-connect", Automatic, always},
	{"AWS::EC2::TransitGatewayAttachment", "transitgateway", Automatic, always},
	{"AWS::EC2::TransitGatewayVpcAttachment", "transitgateway", Automatic, always},
	{"AWS::ECR::PullThroughCacheRule", "pullthroughcache.ecr", Automatic, always},
	{"AWS::ECR::ReplicationConfiguration", "replication.ecr", Automatic, always},
	{"AWS::ECR::RepositoryCreationTemplate", "ecr", Automatic, always},
	{"AWS::EFS::FileSystem", "elasticfilesystem", Automatic, with("ReplicationConfiguration")},
	{"AWS::EFS::MountTarget", "elasticfilesystem", Automatic, always},
	{"AWS::ElastiCache::CacheCluster", "elasticache", Automatic, always},
	{"AWS::ElastiCache::ReplicationGroup", "elasticache", Automatic, always},
	{"AWS::ElastiCache::SubnetGroup", "elasticache", Automatic, always},
	{"AWS::ElasticBeanstalk::Environment", "elasticbeanstalk", Automatic, never(is("OptionSettings.OptionName", "ServiceRole"))},
	{"AWS::ElasticLoadBalancing::LoadBalancer", "elasticloadbalancing", Automatic, always},
	{"AWS::ElasticLoadBalancingV2::LoadBalancer", "elasticloadbalancing", Automatic, always},
	{"AWS::EMR::Cluster", "elasticmapreduce", Automatic, always},
	{"AWS::EMR::Cluster", "spot", Automatic, is("Instances.MasterInstanceGroup.Market", "SPOT")},
	{"AWS::EMR::Cluster", "spot", Automatic, is("Instances.CoreInstanceGroup.Market", "SPOT")},
	{"AWS::EMR::Cluster", "spot", Automatic, is("Instances.TaskInstanceGroups.Market", "SPOT")},
	{"AWS::EMR::Cluster", "spot", Automatic, isNot("Instances.MasterInstanceFleet.TargetSpotCapacity", "0")},
	{"AWS::EMR::Cluster", "spot", Automatic, isNot("Instances.CoreInstanceFleet.TargetSpotCapacity", "0")},
	{"AWS::EMR::Cluster", "spot", Automatic, isNot("Instances.TaskInstanceFleets.TargetSpotCapacity", "0")},
	{"AWS::EMR::WALWorkspace", "emrwal", Automatic, always},
	{"AWS::EMRContainers::VirtualCluster", "emr-containers", Automatic, always},
	{"AWS::EMRServerless::Application", "ops.emr-serverless", Automatic, always},
	{"AWS::Events::Connection", "apidestinations.events", Automatic, always},
	{"AWS::FSx::FileSystem", "fsx", Automatic, always},
	{"AWS::GlobalAccelerator::EndpointGroup", "globalaccelerator", Automatic, always},
	{"AWS::GuardDuty::Detector", "guardduty", Automatic, always},
	{"AWS::ImageBuilder::Component", "imagebuilder", Automatic, always},
	{"AWS::ImageBuilder::Image", "imagebuilder", Automatic, always},
	{"AWS::ImageBuilder::ImagePipeline", "imagebuilder", Automatic, always},
	{"AWS::Inspector::AssessmentTarget", "inspector", Automatic, always},
	{"AWS::InspectorV2::CisScanConfiguration", "inspector2", Automatic, always},
	{"AWS::KafkaConnect::Connector", "kafkaconnect", Automatic, always},
	{"AWS::KMS::Key", "mrk.kms", Automatic, is("MultiRegion", "true")},
	{"AWS::LakeFormation::Resource", "lakeformation", Automatic, is("UseServiceLinkedRole", "true")},
	{"AWS::Macie::Session", "macie", Automatic, always},
	{"AWS::MSK::Cluster", "kafka", Automatic, always},
	{"AWS::NetworkFirewall::Firewall", "network-firewall", Automatic, always},
	{"AWS::NetworkManager::GlobalNetwork", "networkmanager", Automatic, always},
	{"AWS::OpenSearchServerless::Collection", "observability.aoss", Automatic, always},
	{"AWS::OSIS::Pipeline", "osis", Automatic, always},
	{"AWS::RDS::DBCluster", "rds", Automatic, always},
	{"AWS::RDS::DBInstance", "rds", Automatic, always},
	{"AWS::RDS::DBSubnetGroup", "rds", Automatic, always},
	{"AWS::RedshiftServerless::Namespace", "redshift", Automatic, always},
	{"AWS::ResourceExplorer2::Index", "resource-explorer-2", Automatic, always},
	{"AWS::RUM::AppMonitor", "rum", Automatic, is("AppMonitorConfiguration.EnableXRay", "true")},
	{"AWS::SecurityHub::Hub", "securityhub", Automatic, always},
	{"AWS::SecurityLake::DataLake", "lakeformation", Automatic, always},
	{"AWS::WAFv2::LoggingConfiguration", "wafv2", Automatic, arnOf("LogDestinationConfigs", "firehose", "AWS::KinesisFirehose::DeliveryStream")},
}

var spotTemplate = is("LaunchTemplateData.InstanceMarketOptions.MarketType", "spot")

func scalableTarget(namespace string) trigger {
	return trigger{"AWS::ApplicationAutoScaling::ScalableTarget", namespace + ".application-autoscaling", Required, is("ServiceNamespace", namespace)}
}

// errorWithout holds what users have seen a service say when its role is missing.
var errorWithout = map[string]string{
	"appsync":                            "Failed to assume service-linked role",
	"autoscaling":                        "Access denied when attempting to assume role",
	"codestar-notifications":             "Invalid request provided: AWS::CodeStarNotifications::NotificationRule",
	"ecs":                                "Unable to assume the service linked role",
	"es":                                 "Before you can proceed, you must enable a service-linked role",
	"opensearchservice":                  "Before you can proceed, you must enable a service-linked role",
	"rds":                                "RDS is not authorized to assume service-linked role",
	"redshift":                           "Unable to assume the SLR on the customer account",
	"runtime-identity.bedrock-agentcore": "Failed creating service linked role",
}

var triggersByType = sync.OnceValue(func() map[string][]trigger {
	byType := map[string][]trigger{}
	for _, t := range triggers {
		byType[t.resourceType] = append(byType[t.resourceType], t)
	}
	return byType
})
