package check

import "sync"

// trigger says that a resource of some type needs a service's role.
type trigger struct {
	resourceType string
	service      string // the principal without ".amazonaws.com"
	cause        cause
	when         condition
}

// triggers is model-labelled from AWS's guides, CloudFormation's schemas and
// public failure reports. Where the evidence is missing or conflicts, the cause
// is awsCreates. A role that a resource names by ARN needs no line here.
var triggers = []trigger{
	{"AWS::ECS::Cluster", "ecs", firstUseFails, always},
	{"AWS::ECS::ClusterCapacityProviderAssociations", "ecs", firstUseFails, always},
	{"AWS::ECS::CapacityProvider", "ecs", firstUseFails, always},
	{"AWS::ECS::Service", "ecs", firstUseFails, without("Role")},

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

	{"AWS::EKS::Cluster", "eks", firstUseFails, always},
	// Kubernetes makes load balancers later, with a role that may not create this one.
	{"AWS::EKS::Cluster", "elasticloadbalancing", neverCreated, always},
	{"AWS::EKS::Cluster", "outposts.eks-local", awsCreates, with("OutpostConfig")},
	{"AWS::EKS::Nodegroup", "eks-nodegroup", awsCreates, always},
	{"AWS::EKS::FargateProfile", "eks-fargate", awsCreates, always},
	// CDK's eks.Cluster makes these through custom resources.
	{"Custom::AWSCDK-EKS-Cluster", "eks", firstUseFails, always},
	{"Custom::AWSCDK-EKS-Cluster", "elasticloadbalancing", neverCreated, always},
	{"Custom::AWSCDK-EKS-FargateProfile", "eks-fargate", awsCreates, always},

	// The sources disagree on which of the two roles a domain in a VPC uses.
	{"AWS::OpenSearchService::Domain", "es", neverCreated, with("VPCOptions")},
	{"AWS::OpenSearchService::Domain", "opensearchservice", neverCreated, with("VPCOptions")},
	{"AWS::Elasticsearch::Domain", "es", neverCreated, with("VPCOptions")},
	{"AWS::Elasticsearch::Domain", "opensearchservice", neverCreated, with("VPCOptions")},
	{"AWS::Elasticsearch::Domain", "es", neverCreated, with("DomainEndpointOptions.CustomEndpointCertificateArn")},

	{"AWS::Batch::ComputeEnvironment", "batch", firstUseFails, without("ServiceRole")},
	{"AWS::Batch::ComputeEnvironment", "spot", neverCreated, is("ComputeResources.Type", "SPOT")},
	{"AWS::Batch::ComputeEnvironment", "spotfleet", neverCreated, is("ComputeResources.Type", "SPOT")},

	{"AWS::EC2::SpotFleet", "spot", neverCreated, always},
	{"AWS::EC2::SpotFleet", "spotfleet", neverCreated, always},
	{"AWS::EC2::EC2Fleet", "ec2fleet", neverCreated, is("Type", "maintain", "request")},
	{"AWS::EC2::EC2Fleet", "ec2fleet", neverCreated, without("Type")},
	{"AWS::EC2::LaunchTemplate", "spot", awsCreates, spotTemplate},
	{"AWS::EC2::Instance", "spot", awsCreates, through("LaunchTemplate.LaunchTemplateId", spotTemplate)},

	{"AWS::AutoScaling::AutoScalingGroup", "autoscaling", firstUseFails, without("ServiceLinkedRoleARN")},
	{"AWS::AutoScaling::AutoScalingGroup", "spot", awsCreates, through("LaunchTemplate.LaunchTemplateId", spotTemplate)},
	{"AWS::AutoScaling::AutoScalingGroup", "spot", awsCreates, through("LaunchConfigurationName", with("SpotPrice"))},
	{"AWS::AutoScaling::AutoScalingGroup", "spot", awsCreates, isNot("MixedInstancesPolicy.InstancesDistribution.OnDemandPercentageAboveBaseCapacity", "100")},

	{"AWS::AppSync::GraphQLApi", "appsync", firstUseFails, is("XrayEnabled", "true")},
	{"AWS::BedrockAgentCore::Runtime", "runtime-identity.bedrock-agentcore", firstUseFails, always},
	{"AWS::CodeStarNotifications::NotificationRule", "codestar-notifications", firstUseFails, always},
	{"AWS::RDS::DBProxy", "rds", firstUseFails, always},
	{"AWS::Redshift::Cluster", "redshift", firstUseFails, always},

	// SAM's types count as what they expand to.
	{"AWS::Serverless::GraphQLApi", "appsync", firstUseFails, is("XrayEnabled", "true")},
	{"AWS::Serverless::Api", "ops.apigateway", awsCreates, always},
	{"AWS::Serverless::HttpApi", "ops.apigateway", awsCreates, with("Domain")},
	{"AWS::Serverless::Function", "ops.apigateway", awsCreates, is("Events.*.Type", "Api")},
	{"AWS::Serverless::Function", "ops.apigateway", awsCreates, both(is("Events.*.Type", "HttpApi"), global("HttpApi", "Domain"))},
	{"AWS::Serverless::StateMachine", "ops.apigateway", awsCreates, is("Events.*.Type", "Api")},

	{"AWS::AccessAnalyzer::Analyzer", "access-analyzer", awsCreates, always},
	{"AWS::AmazonMQ::Broker", "mq", awsCreates, always},
	{"AWS::ApiGateway::DomainName", "ops.apigateway", awsCreates, always},
	{"AWS::ApiGateway::RestApi", "ops.apigateway", awsCreates, always},
	{"AWS::ApiGateway::VpcLink", "ops.apigateway", awsCreates, always},
	{"AWS::ApiGatewayV2::DomainName", "ops.apigateway", awsCreates, always},
	{"AWS::ApiGatewayV2::VpcLink", "ops.apigateway", awsCreates, always},
	{"AWS::AppRunner::Service", "apprunner", awsCreates, always},
	{"AWS::AppRunner::VpcConnector", "networking.apprunner", awsCreates, always},
	{"AWS::Backup::Framework", "reports.backup", awsCreates, always},
	{"AWS::Backup::ReportPlan", "reports.backup", awsCreates, always},
	{"AWS::Backup::RestoreTestingPlan", "restore-testing.backup", awsCreates, always},
	{"AWS::Chatbot::SlackChannelConfiguration", "management.chatbot", awsCreates, always},
	{"AWS::CloudFront::Distribution", "logger.cloudfront", awsCreates, with("DistributionConfig.CacheBehaviors.LambdaFunctionAssociations")},
	{"AWS::CloudFront::Distribution", "logger.cloudfront", awsCreates, with("DistributionConfig.DefaultCacheBehavior.LambdaFunctionAssociations")},
	{"AWS::CloudFront::Distribution", "replicator.lambda", awsCreates, with("DistributionConfig.CacheBehaviors.LambdaFunctionAssociations")},
	{"AWS::CloudFront::Distribution", "replicator.lambda", awsCreates, with("DistributionConfig.DefaultCacheBehavior.LambdaFunctionAssociations")},
	{"AWS::CloudFront::VpcOrigin", "vpcorigin.cloudfront", awsCreates, always},
	{"AWS::CloudWatch::Alarm", "events", awsCreates, arnOf("AlarmActions", "automate", "")},
	{"AWS::CloudWatch::Alarm", "events", awsCreates, arnOf("InsufficientDataActions", "automate", "")},
	{"AWS::CloudWatch::Alarm", "events", awsCreates, arnOf("OKActions", "automate", "")},
	{"AWS::Cognito::UserPool", "email.cognito-idp", awsCreates, is("EmailConfiguration.EmailSendingAccount", "DEVELOPER")},
	{"AWS::Config::ConformancePack", "config-conforms", awsCreates, always},
	{"AWS::Config::RemediationConfiguration", "remediation.config", awsCreates, always},
	{"AWS::Connect::Instance", "connect", awsCreates, always},
	{"AWS::DAX::Cluster", "dax", awsCreates, always},
	{"AWS::DSQL::Cluster", "dsql", awsCreates, always},
	{"AWS::DynamoDB::GlobalTable", "replication.dynamodb", awsCreates, always},
	{"AWS::EC2::CapacityReservationFleet", "capacity-reservation-fleet", awsCreates, always},
	{"AWS::EC2::ClientVpnEndpoint", "clientvpn", awsCreates, always},
	{"AWS::EC2::InstanceConnectEndpoint", "ec2-instance-connect", awsCreates, always},
	{"AWS::EC2::TransitGatewayAttachment", "transitgateway", awsCreates, always},
	{"AWS::EC2::TransitGatewayVpcAttachment", "transitgateway", awsCreates, always},
	{"AWS::ECR::PullThroughCacheRule", "pullthroughcache.ecr", awsCreates, always},
	{"AWS::ECR::ReplicationConfiguration", "replication.ecr", awsCreates, always},
	{"AWS::ECR::RepositoryCreationTemplate", "ecr", awsCreates, always},
	{"AWS::EFS::FileSystem", "elasticfilesystem", awsCreates, with("ReplicationConfiguration")},
	{"AWS::EFS::MountTarget", "elasticfilesystem", awsCreates, always},
	{"AWS::ElastiCache::CacheCluster", "elasticache", awsCreates, always},
	{"AWS::ElastiCache::ReplicationGroup", "elasticache", awsCreates, always},
	{"AWS::ElastiCache::SubnetGroup", "elasticache", awsCreates, always},
	{"AWS::ElasticBeanstalk::Environment", "elasticbeanstalk", awsCreates, never(is("OptionSettings.OptionName", "ServiceRole"))},
	{"AWS::ElasticLoadBalancing::LoadBalancer", "elasticloadbalancing", awsCreates, always},
	{"AWS::ElasticLoadBalancingV2::LoadBalancer", "elasticloadbalancing", awsCreates, always},
	{"AWS::EMR::Cluster", "elasticmapreduce", awsCreates, always},
	{"AWS::EMR::Cluster", "spot", awsCreates, is("Instances.MasterInstanceGroup.Market", "SPOT")},
	{"AWS::EMR::Cluster", "spot", awsCreates, is("Instances.CoreInstanceGroup.Market", "SPOT")},
	{"AWS::EMR::Cluster", "spot", awsCreates, is("Instances.TaskInstanceGroups.Market", "SPOT")},
	{"AWS::EMR::Cluster", "spot", awsCreates, isNot("Instances.MasterInstanceFleet.TargetSpotCapacity", "0")},
	{"AWS::EMR::Cluster", "spot", awsCreates, isNot("Instances.CoreInstanceFleet.TargetSpotCapacity", "0")},
	{"AWS::EMR::Cluster", "spot", awsCreates, isNot("Instances.TaskInstanceFleets.TargetSpotCapacity", "0")},
	{"AWS::EMR::WALWorkspace", "emrwal", awsCreates, always},
	{"AWS::EMRContainers::VirtualCluster", "emr-containers", awsCreates, always},
	{"AWS::EMRServerless::Application", "ops.emr-serverless", awsCreates, always},
	{"AWS::Events::Connection", "apidestinations.events", awsCreates, always},
	{"AWS::FSx::FileSystem", "fsx", awsCreates, always},
	{"AWS::GlobalAccelerator::EndpointGroup", "globalaccelerator", awsCreates, always},
	{"AWS::GuardDuty::Detector", "guardduty", awsCreates, always},
	{"AWS::ImageBuilder::Component", "imagebuilder", awsCreates, always},
	{"AWS::ImageBuilder::Image", "imagebuilder", awsCreates, always},
	{"AWS::ImageBuilder::ImagePipeline", "imagebuilder", awsCreates, always},
	{"AWS::Inspector::AssessmentTarget", "inspector", awsCreates, always},
	{"AWS::InspectorV2::CisScanConfiguration", "inspector2", awsCreates, always},
	{"AWS::KafkaConnect::Connector", "kafkaconnect", awsCreates, always},
	{"AWS::KMS::Key", "mrk.kms", awsCreates, is("MultiRegion", "true")},
	{"AWS::LakeFormation::Resource", "lakeformation", awsCreates, is("UseServiceLinkedRole", "true")},
	{"AWS::Macie::Session", "macie", awsCreates, always},
	{"AWS::MSK::Cluster", "kafka", awsCreates, always},
	{"AWS::NetworkFirewall::Firewall", "network-firewall", awsCreates, always},
	{"AWS::NetworkManager::GlobalNetwork", "networkmanager", awsCreates, always},
	{"AWS::OpenSearchServerless::Collection", "observability.aoss", awsCreates, always},
	{"AWS::OSIS::Pipeline", "osis", awsCreates, always},
	{"AWS::RDS::DBCluster", "rds", awsCreates, always},
	{"AWS::RDS::DBInstance", "rds", awsCreates, always},
	{"AWS::RDS::DBSubnetGroup", "rds", awsCreates, always},
	{"AWS::RedshiftServerless::Namespace", "redshift", awsCreates, always},
	{"AWS::ResourceExplorer2::Index", "resource-explorer-2", awsCreates, always},
	{"AWS::RUM::AppMonitor", "rum", awsCreates, is("AppMonitorConfiguration.EnableXRay", "true")},
	{"AWS::SecurityHub::Hub", "securityhub", awsCreates, always},
	{"AWS::SecurityLake::DataLake", "lakeformation", awsCreates, always},
	{"AWS::WAFv2::LoggingConfiguration", "wafv2", awsCreates, arnOf("LogDestinationConfigs", "firehose", "AWS::KinesisFirehose::DeliveryStream")},
}

var spotTemplate = is("LaunchTemplateData.InstanceMarketOptions.MarketType", "spot")

func scalableTarget(namespace string) trigger {
	return trigger{"AWS::ApplicationAutoScaling::ScalableTarget", namespace + ".application-autoscaling", firstUseFails, is("ServiceNamespace", namespace)}
}

var triggersByType = sync.OnceValue(func() map[string][]trigger {
	byType := map[string][]trigger{}
	for _, t := range triggers {
		byType[t.resourceType] = append(byType[t.resourceType], t)
	}
	return byType
})
