package terraform

const (
	policyType = "aws_iam_policy"
	linkedType = "aws_iam_service_linked_role"
)

// twins is the one mapping from Terraform's types to CloudFormation's. The names
// on the left are those of version 6 of the AWS provider.
var twins = map[string]twin{
	// Resources that require a role.
	"aws_appautoscaling_target":                         as("AWS::ApplicationAutoScaling::ScalableTarget", arg("service_namespace", "ServiceNamespace"), computed(link("role_arn", "RoleARN"))),
	"aws_appsync_graphql_api":                           as("AWS::AppSync::GraphQLApi", arg("xray_enabled", "XrayEnabled")),
	"aws_autoscaling_group":                             as("AWS::AutoScaling::AutoScalingGroup", computed(link("service_linked_role_arn", "ServiceLinkedRoleARN"))),
	"aws_batch_compute_environment":                     as("AWS::Batch::ComputeEnvironment", computed(link("service_role", "ServiceRole")), computeResources),
	"aws_bedrockagentcore_agent_runtime":                as("AWS::BedrockAgentCore::Runtime"),
	"aws_codestarnotifications_notification_rule":       as("AWS::CodeStarNotifications::NotificationRule"),
	"aws_db_instance":                                   as("AWS::RDS::DBInstance", computed(arg("engine", "Engine"))),
	"aws_db_proxy":                                      as("AWS::RDS::DBProxy"),
	"aws_dms_replication_config":                        as("AWS::DMS::ReplicationConfig"),
	"aws_ec2_fleet":                                     as("AWS::EC2::EC2Fleet", arg("type", "Type")),
	"aws_ecs_capacity_provider":                         as("AWS::ECS::CapacityProvider"),
	"aws_ecs_cluster":                                   as("AWS::ECS::Cluster"),
	"aws_ecs_cluster_capacity_providers":                as("AWS::ECS::ClusterCapacityProviderAssociations", link("cluster_name", "Cluster")),
	"aws_ecs_service":                                   as("AWS::ECS::Service", service...),
	"aws_eks_cluster":                                   as("AWS::EKS::Cluster", roleARN),
	"aws_eks_node_group":                                as("AWS::EKS::Nodegroup", link("node_role_arn", "NodeRole"), computed(arg("capacity_type", "CapacityType"))),
	"aws_elasticsearch_domain":                          as("AWS::Elasticsearch::Domain", domain...),
	"aws_opensearch_domain":                             as("AWS::OpenSearchService::Domain", domain...),
	"aws_rds_cluster":                                   as("AWS::RDS::DBCluster"),
	"aws_rds_cluster_instance":                          as("AWS::RDS::DBInstance", arg("engine", "Engine"), link("cluster_identifier", "DBClusterIdentifier")),
	"aws_redshift_cluster":                              as("AWS::Redshift::Cluster"),
	"aws_route53_resolver_query_log_config_association": as("AWS::Route53Resolver::ResolverQueryLoggingConfigAssociation"),
	"aws_spot_fleet_request":                            as("AWS::EC2::SpotFleet", link("iam_fleet_role", "IamFleetRole")),

	// Resources that are likely to need one.
	"aws_db_subnet_group":             as("AWS::RDS::DBSubnetGroup"),
	"aws_docdb_cluster":               as("AWS::DocDB::DBCluster"),
	"aws_docdb_cluster_instance":      as("AWS::DocDB::DBInstance"),
	"aws_docdb_subnet_group":          as("AWS::DocDB::DBSubnetGroup"),
	"aws_ecs_express_gateway_service": as("AWS::ECS::ExpressGatewayService"),
	"aws_fis_experiment_template":     as("AWS::FIS::ExperimentTemplate", roleARN),
	"aws_launch_template":             as("AWS::EC2::LaunchTemplate", marketOptions),
	"aws_licensemanager_grant":        as("AWS::LicenseManager::Grant"),
	"aws_neptune_cluster":             as("AWS::Neptune::DBCluster"),
	"aws_neptune_cluster_instance":    as("AWS::Neptune::DBInstance"),
	"aws_neptune_subnet_group":        as("AWS::Neptune::DBSubnetGroup"),

	// The commonest resources whose role AWS creates.
	"aws_accessanalyzer_analyzer":            as("AWS::AccessAnalyzer::Analyzer"),
	"aws_alb":                                as("AWS::ElasticLoadBalancingV2::LoadBalancer"),
	"aws_api_gateway_domain_name":            as("AWS::ApiGateway::DomainName"),
	"aws_apigatewayv2_domain_name":           as("AWS::ApiGatewayV2::DomainName"),
	"aws_apprunner_service":                  as("AWS::AppRunner::Service"),
	"aws_cloudtrail":                         as("AWS::CloudTrail::Trail", arg("is_organization_trail", "IsOrganizationTrail")),
	"aws_ec2_transit_gateway_vpc_attachment": as("AWS::EC2::TransitGatewayVpcAttachment"),
	"aws_efs_mount_target":                   as("AWS::EFS::MountTarget"),
	"aws_eks_fargate_profile":                as("AWS::EKS::FargateProfile"),
	"aws_elasticache_cluster":                as("AWS::ElastiCache::CacheCluster"),
	"aws_elasticache_replication_group":      as("AWS::ElastiCache::ReplicationGroup"),
	"aws_elasticache_subnet_group":           as("AWS::ElastiCache::SubnetGroup"),
	"aws_elb":                                as("AWS::ElasticLoadBalancing::LoadBalancer"),
	"aws_emr_cluster":                        as("AWS::EMR::Cluster"),
	"aws_guardduty_detector":                 as("AWS::GuardDuty::Detector"),
	"aws_lb":                                 as("AWS::ElasticLoadBalancingV2::LoadBalancer"),
	"aws_msk_cluster":                        as("AWS::MSK::Cluster"),
	"aws_securityhub_account":                as("AWS::SecurityHub::Hub"),

	// Identities and their policies.
	linkedType:                 as("AWS::IAM::ServiceLinkedRole", arg("aws_service_name", "AWSServiceName"), arg("custom_suffix", "CustomSuffix")),
	policyType:                 as("AWS::IAM::ManagedPolicy", policy, computed(arg("name", "ManagedPolicyName"))),
	"aws_iam_role":             as("AWS::IAM::Role", role...),
	"aws_iam_user":             as("AWS::IAM::User", arg("name", "UserName"), boundary),
	"aws_iam_group":            as("AWS::IAM::Group", arg("name", "GroupName")),
	"aws_iam_role_policy":      as("AWS::IAM::RolePolicy", policy, link("role", "RoleName")),
	"aws_iam_user_policy":      as("AWS::IAM::UserPolicy", policy, link("user", "UserName")),
	"aws_iam_group_policy":     as("AWS::IAM::GroupPolicy", policy, link("group", "GroupName")),
	"aws_iam_instance_profile": as("AWS::IAM::InstanceProfile", link("role", "Roles")),

	"aws_ssoadmin_managed_policy_attachment":    as("AWS::SSO::PermissionSet", arg("managed_policy_arn", "ManagedPolicies")),
	"aws_ssoadmin_permission_set_inline_policy": as("AWS::SSO::PermissionSet", link("inline_policy", "InlinePolicy")),

	// CloudFormation has no attachment of its own: see attachments.go.
	"aws_iam_policy_attachment":                 attachment("policy_arn", link("roles", "Roles"), link("users", "Users"), link("groups", "Groups")),
	"aws_iam_role_policy_attachment":            attachment("policy_arn", link("role", "Roles")),
	"aws_iam_role_policy_attachments_exclusive": attachment("policy_arns", link("role_name", "Roles")),
	"aws_iam_user_policy_attachment":            attachment("policy_arn", link("user", "Users")),
	"aws_iam_group_policy_attachment":           attachment("policy_arn", link("group", "Groups")),

	// Resources that name roles by ARN.
	"aws_backup_vault_policy":           as("AWS::Backup::BackupVault", policy),
	"aws_cloudwatch_event_bus_policy":   as("AWS::Events::EventBusPolicy", policy),
	"aws_config_configuration_recorder": as("AWS::Config::ConfigurationRecorder", link("role_arn", "RoleARN")),
	"aws_ecr_repository_policy":         as("AWS::ECR::Repository", policy),
	"aws_ecs_task_definition":           as("AWS::ECS::TaskDefinition", link("task_role_arn", "TaskRoleArn"), link("execution_role_arn", "ExecutionRoleArn")),
	"aws_efs_file_system_policy":        as("AWS::EFS::FileSystem", policy),
	"aws_eks_access_entry":              as("AWS::EKS::AccessEntry", link("principal_arn", "PrincipalArn")),
	"aws_eks_pod_identity_association":  as("AWS::EKS::PodIdentityAssociation", roleARN),
	"aws_kms_external_key":              as("AWS::KMS::Key", computed(policy)),
	"aws_kms_grant":                     as("AWS::KMS::Key", link("grantee_principal", "GranteePrincipal")),
	"aws_kms_key":                       as("AWS::KMS::Key", computed(policy)),
	"aws_kms_key_policy":                as("AWS::KMS::Key", policy),
	"aws_kms_replica_key":               as("AWS::KMS::ReplicaKey", computed(policy)),
	"aws_lakeformation_permissions":     as("AWS::LakeFormation::PrincipalPermissions", link("principal", "Principal")),
	"aws_lambda_function":               as("AWS::Lambda::Function", link("role", "Role")),
	"aws_lambda_permission":             as("AWS::Lambda::Permission", link("principal", "Principal")),
	"aws_s3_bucket_policy":              as("AWS::S3::BucketPolicy", policy),
	"aws_secretsmanager_secret_policy":  as("AWS::SecretsManager::ResourcePolicy", policy),
	"aws_sfn_state_machine":             as("AWS::StepFunctions::StateMachine", roleARN),
	"aws_sns_topic":                     as("AWS::SNS::TopicPolicy", computed(policy)),
	"aws_sns_topic_policy":              as("AWS::SNS::TopicPolicy", policy),
	"aws_sqs_queue":                     as("AWS::SQS::QueuePolicy", computed(policy)),
	"aws_sqs_queue_policy":              as("AWS::SQS::QueuePolicy", policy),

	// One of these may be EKS's aws-auth.
	"kubernetes_config_map":         configMap,
	"kubernetes_config_map_v1":      configMap,
	"kubernetes_config_map_v1_data": configMap,
}

var (
	policy    = link("policy", "PolicyDocument")
	boundary  = link("permissions_boundary", "PermissionsBoundary")
	roleARN   = link("role_arn", "RoleArn")
	configMap = as("Kubernetes::Core::ConfigMap", arg("data", "Data"))

	marketOptions    = arg("instance_market_options", "LaunchTemplateData.InstanceMarketOptions", arg("market_type", "MarketType"))
	computeResources = arg("compute_resources", "ComputeResources", arg("type", "Type"), arg("allocation_strategy", "AllocationStrategy"))

	role = []field{
		computed(arg("name", "RoleName")),
		arg("path", "Path"),
		link("assume_role_policy", "AssumeRolePolicyDocument"),
		computed(arg("inline_policy", "Policies", policy)),
		computed(link("managed_policy_arns", propAttached)),
		boundary,
	}
	domain = []field{
		arg("vpc_options", "VPCOptions", arg("subnet_ids", "SubnetIds"), arg("security_group_ids", "SecurityGroupIds")),
		computed(arg("domain_endpoint_options", "DomainEndpointOptions", arg("custom_endpoint_certificate_arn", "CustomEndpointCertificateArn"))),
		computed(link("access_policies", "AccessPolicies")),
	}
	service = []field{
		computed(link("cluster", "Cluster")),
		computed(link("iam_role", "Role")),
		arg("load_balancer", "LoadBalancers", arg("container_name", "ContainerName")),
		arg("network_configuration", "NetworkConfiguration", arg("subnets", "AwsvpcConfiguration")),
		arg("service_registries", "ServiceRegistries", arg("registry_arn", "RegistryArn")),
		arg("deployment_controller", "DeploymentController", arg("type", "Type")),
	}
)
